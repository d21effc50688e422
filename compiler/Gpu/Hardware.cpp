#include "compiler/Gpu/Hardware.h"

namespace mlir::crt {

Ptr getSharedMemory(KernelBuilder &b) {
  constexpr StringLiteral kName = "crt_shared";
  constexpr unsigned kSwizzlePeriodBytes = 1024;
  auto module = b.getInsertionBlock()->getParent()->getParentOfType<ModuleOp>();
  if (!module.lookupSymbol(kName)) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(module.getBody());
    LLVM::GlobalOp::create(b, LLVM::LLVMArrayType::get(b.getI8Type(), 0), /*isConstant=*/false,
                           LLVM::Linkage::External, kName, Attribute(), kSwizzlePeriodBytes,
                           kSharedSpace);
  }
  return {b, LLVM::AddressOfOp::create(b, LLVM::LLVMPointerType::get(b.getContext(), kSharedSpace),
                                       kName)};
}

Int shuffle(KernelBuilder &b, NVVM::ShflKind kind, Int value, Int source) {
  if (value.width() == kLimbBits) {
    Int low = shuffle(b, kind, value.zext(kWordBits), source);
    return joinWords(low, shuffle(b, kind, (value >> kWordBits).zext(kWordBits), source));
  }
  return {b, NVVM::ShflOp::create(b, b.getI32Type(), b.i32(-1), value, source,
                                  b.i32(kWarpThreads - 1), kind, UnitAttr())};
}

Int readWarpgroup(KernelBuilder &b) {
  return shuffle(b, NVVM::ShflKind::idx, readRegister<NVVM::ThreadIdXOp>(b) / kWarpgroupThreads,
                 b.i32(0));
}

Int hide(KernelBuilder &b, Int word) {
  return {b, LLVM::InlineAsmOp::create(
                 b, word.type(), word.value(), "", "=r,0", /*has_side_effects=*/true,
                 /*is_align_stack=*/false, LLVM::tailcallkind::TailCallKind::None,
                 /*asm_dialect=*/nullptr, /*operand_attrs=*/nullptr)
                 .getRes()};
}

Type getWordsType(KernelBuilder &b, int64_t count) {
  return LLVM::LLVMStructType::getLiteral(b.getContext(), SmallVector<Type>(count, b.getI32Type()));
}

Int packWords(KernelBuilder &b, ArrayRef<Int> words) {
  Value packed = LLVM::PoisonOp::create(b, getWordsType(b, words.size()));
  for (auto [index, word] : llvm::enumerate(words))
    packed = LLVM::InsertValueOp::create(b, packed, word.value(), index);
  return {b, packed};
}

Ints unpackWords(KernelBuilder &b, Value aggregate) {
  int64_t count = cast<LLVM::LLVMStructType>(aggregate.getType()).getBody().size();
  return llvm::map_to_vector(llvm::seq(count), [&](int64_t i) {
    return Int(b, LLVM::ExtractValueOp::create(b, aggregate, i));
  });
}

void startChunkCopy(KernelBuilder &b, Ptr to, Ptr from) {
  NVVM::CpAsyncOp::create(b, to, from, kChunkBytes, NVVM::LoadCacheModifierKind::CG,
                          /*cpSize=*/Value());
}

Ints loadMatrices(KernelBuilder &b, Ptr row) {
  return unpackWords(
      b, NVVM::LdMatrixOp::create(b, getWordsType(b, 4), row, /*num=*/4, NVVM::MMALayout::row,
                                  NVVM::LdStMatrixShapeAttr::get(b.getContext(), 8, 8),
                                  NVVM::LdStMatrixEltType::B16));
}

Ints emitMmaSync(KernelBuilder &b, ArrayRef<Int> lhs, ArrayRef<Int> rhs, Signs signs,
                 ArrayRef<Int> sums) {
  auto toType = [](bool isSigned) { return isSigned ? NVVM::MMATypes::s8 : NVVM::MMATypes::u8; };
  std::array<int64_t, 3> shape{16, 8, 16 * std::ssize(rhs)};
  return unpackWords(
      b, NVVM::MmaOp::create(b, getWordsType(b, 4), unwrap(lhs), unwrap(rhs), unwrap(sums), shape,
                             std::nullopt, NVVM::MMAIntOverflow::wrapped,
                             std::array{toType(signs.lhs), toType(signs.rhs)}, std::nullopt));
}

Int describeOperand(KernelBuilder &b, Ptr first, int64_t chunkStride, int64_t eightRowsStride,
                    bool isSwizzled) {
  constexpr int64_t kSwizzle128 = int64_t{1} << 62, kAddressMask = (1 << 14) - 1;
  Int address(b, LLVM::PtrToIntOp::create(b, b.getI32Type(), first.value()));
  return (address / kChunkBytes & kAddressMask).zext(64) |
         ((isSwizzled ? kSwizzle128 : 0) | eightRowsStride / kChunkBytes << 32 |
          chunkStride / kChunkBytes << 16);
}

Int startWgmma(KernelBuilder &b, Int lhs, Int rhs, Signs signs, Int sums) {
  auto toType = [](bool isSigned) {
    return isSigned ? NVVM::WGMMATypes::s8 : NVVM::WGMMATypes::u8;
  };
  int64_t columns = 2 * std::ssize(cast<LLVM::LLVMStructType>(sums.type()).getBody());
  auto shape = NVVM::MMAShapeAttr::get(b.getContext(), kWarpgroupRows, columns, kMmaDepth);
  return {b, NVVM::WgmmaMmaAsyncOp::create(
                 b, sums.type(), sums, lhs, rhs, shape, toType(signs.lhs), toType(signs.rhs),
                 NVVM::WGMMATypes::s32, NVVM::WGMMAScaleOut::one, NVVM::WGMMAScaleIn::one,
                 NVVM::WGMMAScaleIn::one, NVVM::MMALayout::row, NVVM::MMALayout::col,
                 /*satfinite=*/nullptr)};
}

Ints finishWgmma(KernelBuilder &b, ArrayRef<Int> sums) {
  NVVM::WgmmaWaitGroupSyncOp::create(b, 0);
  // The wait has no operands, so only hiding each sum keeps its readers behind it.
  Ints words;
  for (Int packed : sums)
    for (Int word : unpackWords(b, packed))
      words.push_back(hide(b, word));
  return words;
}

} // namespace mlir::crt
