#include "dialect/Dialect.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::crt {
namespace {

ParseResult parseShape(AsmParser &parser, SmallVector<int64_t> &shape) {
  return parser.parseDimensionList(shape, /*allowDynamic=*/true, /*withTrailingX=*/false);
}

void printShape(AsmPrinter &printer, ArrayRef<int64_t> shape) { printer.printDimensionList(shape); }

// Ops take a basis or a bound bare: `#crt.basis<...>` would swallow the `: type` that follows it.

ParseResult parseBasis(AsmParser &parser, BasisAttr &basis) {
  SMLoc where = parser.getCurrentLocation();
  SmallVector<int64_t> moduli;
  if (failed(parser.parseOptionalLSquare()))
    return parser.parseAttribute(basis);
  if (failed(parser.parseOptionalRSquare()) && (parser.parseCommaSeparatedList([&] {
        return parser.parseInteger(moduli.emplace_back());
      }) || parser.parseRSquare()))
    return failure();
  basis = parser.getChecked<BasisAttr>(where, parser.getContext(), moduli);
  return success(basis != nullptr);
}

void printBasis(AsmPrinter &printer, Operation *, BasisAttr basis) {
  if (failed(printer.printAlias(basis)))
    printer << "[" << basis.getModuli() << "]";
}

ParseResult parseBound(AsmParser &parser, BoundAttr &attribute) {
  FailureOr<Bound> bound = Bound::parse(parser);
  if (succeeded(bound))
    attribute = BoundAttr::get(parser.getContext(), *bound);
  return success(succeeded(bound));
}

void printBound(AsmPrinter &printer, Operation *, BoundAttr attribute) {
  attribute.getValue().print(printer);
}

/// A basis, and so a planes type, takes a line or more to print.
struct Aliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attribute, raw_ostream &name) const override {
    auto basis = dyn_cast<BasisAttr>(attribute);
    if (!basis)
      return AliasResult::NoAlias;
    name << "basis";
    return AliasResult::FinalAlias;
  }

  AliasResult getAlias(Type type, raw_ostream &name) const override {
    if (!isa<PlanesType, RingType>(type))
      return AliasResult::NoAlias;
    name << (isa<RingType>(type) ? "ring" : "planes");
    return AliasResult::FinalAlias;
  }
};

} // namespace
} // namespace mlir::crt

#include "dialect/Dialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dialect/Attributes.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "dialect/Types.cpp.inc"

#define GET_OP_CLASSES
#include "dialect/Ops.cpp.inc"

void mlir::crt::CrtDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "dialect/Attributes.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "dialect/Types.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "dialect/Ops.cpp.inc"
      >();
  addInterfaces<Aliases>();
}
