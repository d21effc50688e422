// The steps of a split and of a reconstruct in a wide basis. Both are matrix products against
// constant tables, with one row for each entry, so they run on the tensor cores as well.

include "dialect/Types.td"

def Crt_Bytes : 3DTensorOf<[I8]>;
def Crt_Sums : 3DTensorOf<[I64]>;

def Crt_GatherBytesOp : Crt_KernelOp<"gather_bytes"> {
  let summary = "Lays out each integer's bytes as a row of an INT8 operand";
  let description = [{ The sign bit is flipped, which makes every byte unsigned. }];
  let arguments = (ins Crt_IntegerMatrix:$input, UnitAttr:$transposed);
  let results = (outs Crt_Bytes:$result);
  let hasVerifier = 1;
  let extraClassDeclaration = "static int64_t getByteCount(::mlir::Type entry);";
}

def Crt_ReduceBytesOp : Crt_KernelOp<"reduce_bytes"> {
  let summary = "Multiplies gathered bytes by the powers of 256, modulo each modulus";
  let arguments = (ins Crt_Bytes:$input, TypeAttrOf<Crt_Integer>:$entry);
  let results = (outs Crt_Planes:$result);
  let hasVerifier = 1;
}

def Crt_GatherResiduesOp : Crt_KernelOp<"gather_residues"> {
  let summary = "Lays out each entry's residues as a row of an INT8 operand";
  let arguments = (ins Crt_Planes:$input);
  let results = (outs Crt_Bytes:$result);
  let hasVerifier = 1;
}

def Crt_WeighResiduesOp : Crt_KernelOp<"weigh_residues"> {
  let summary = "Multiplies gathered residues by the bytes of their CRT weights";
  let description = [{
    Gives one 64-bit sum for the quotient by Q, and one for each 32-bit word of the integer.
  }];
  let arguments = (ins Crt_Bytes:$input, Crt_BasisAttr:$basis);
  let results = (outs Crt_Sums:$result);
  let hasVerifier = 1;
  let extraClassDeclaration = "static int64_t getSumCount(BasisAttr basis);";
}

def Crt_CarryOp : Crt_KernelOp<"carry"> {
  let summary = "Subtracts the multiple of Q from weighted sums, and carries them into limbs";
  let description = [{ `planes` is the type of the planes that the sums came from. }];
  let arguments = (ins Crt_Sums:$input, TypeAttrOf<Crt_Planes>:$planes);
  let results = (outs Crt_IntegerMatrix:$result);
  let hasVerifier = 1;
}
