// Arithmetic inside a kernel, on 32-bit words or vectors of them. `crt.lift` and the general
// `crt.reduce` expand alike for every target, into the primitives that each target provides.

include "dialect/Types.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Crt_Word : AnyTypeOf<[I32, AllOfType<[FixedVectorOfRankAndType<[1], [I32]>,
                                          VectorOfLength<!range(2, 65)>]>],
                         "i32 or a vector of 2 to 64 of them">;

class Crt_WordOp<string mnemonic> : Crt_Op<mnemonic, [Pure, SameOperandsAndResultType]> {
  let results = (outs Crt_Word:$result);
  let assemblyFormat = "operands attr-dict `:` type($result)";
}

def Crt_ReduceOp : Crt_WordOp<"reduce"> {
  let summary = "An unsigned word modulo a modulus";
  let description = [{
    `reciprocal` is 2^32 / `modulus`, rounded up. `small` promises a value below 2^22 and a
    modulus up to 256. The quotient then needs no correction, and the op is a primitive.
  }];
  let arguments = (ins Crt_Word:$value, Crt_Word:$modulus, Crt_Word:$reciprocal, UnitAttr:$small);
}

def Crt_LiftOp : Crt_Op<"lift", [Pure]> {
  let summary = "The integer of least magnitude with the given residues";
  let description = [{
    Each operand packs the residues for four moduli of a byte basis. The results are the integer's
    two's-complement words, lowest first, as many as the basis's capacity needs.
  }];
  let arguments = (ins Variadic<Crt_Word>:$residues, Crt_BasisAttr:$basis, UnitAttr:$unrolled);
  let results = (outs Variadic<Crt_Word>:$words);
  let assemblyFormat = [{
    $residues `in` custom<Basis>($basis) attr-dict `:` functional-type($residues, $words)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    static int64_t getWordCount(BasisAttr basis);
  }];
}

def Crt_Dot4Op : Crt_WordOp<"dot4"> {
  let summary = "Adds the products of four unsigned bytes and four signed bytes to a sum";
  let arguments = (ins Crt_Word:$unsigned_bytes, Crt_Word:$signed_bytes, Crt_Word:$sum);
  let hasFolder = 1;
}

def Crt_DotWeightsOp : Crt_Op<"dot_weights", [Pure, SameOperandsAndResultType]> {
  let summary = "Adds the dot products of some words with two rows of constants to two sums";
  let description = [{
    Each is a chain of `crt.dot4`, with the constants as its signed bytes. A GPU runs them on its
    tensor cores, so the threads of a warp must reach the op together.
  }];
  let arguments = (ins Crt_Word:$first_sum, Crt_Word:$second_sum, Variadic<Crt_Word>:$words,
                       DenseI32ArrayAttr:$weights);
  let results = (outs Crt_Word:$first, Crt_Word:$second);
  let assemblyFormat = "$first_sum `,` $second_sum `[` $words `]` attr-dict `:` type($first)";
  let hasVerifier = 1;
}

def Crt_PermuteOp : Crt_WordOp<"permute"> {
  let summary = "Picks four of the eight bytes of two words";
  let description = [{ Bytes 0 to 3 are those of `low`, and 4 to 7 those of `high`. }];
  let arguments = (ins Crt_Word:$low, Crt_Word:$high, DenseI32ArrayAttr:$bytes);
  let assemblyFormat = "$low `,` $high $bytes attr-dict `:` type($result)";
  let hasVerifier = 1;
}
