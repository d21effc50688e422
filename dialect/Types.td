#ifndef CRT_TYPES_TD
#define CRT_TYPES_TD

include "dialect/Attributes.td"

class Crt_Type<string name, string keyword> : TypeDef<Crt_Dialect, name> {
  let mnemonic = keyword;
}

def Crt_Planes : Crt_Type<"Planes", "planes"> {
  let summary = "residue planes";
  let description = [{
    The residues, in a basis, of a matrix of integers whose magnitudes are at most `bound`. The
    bound may exceed what the basis can recover; only `crt.reconstruct` minds.

    ```mlir
    !crt.planes<?x64, #crt.basis<[256, 255, 253]>, bound = 2**15>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, Crt_BasisAttr:$basis,
                        Crt_BoundParameter:$bound);
  let assemblyFormat = [{
    `<` custom<Shape>($shape) `,` qualified($basis) `,` `bound` `=` $bound `>`
  }];
  let genVerifyDecl = 1;
}

def Crt_DoubleDouble : Crt_Type<"DoubleDouble", "dd"> {
  let summary = "double-double";
  let description = [{ The exact sum of two `f64` values. }];
}

def Crt_Lines : Crt_Type<"Lines", "lines"> {
  let summary = "facts about each row of a floating-point matrix";
}

def Crt_Scales : Crt_Type<"Scales", "scales"> {
  let summary = "a power of two for each row of a floating-point matrix";
  let description = [{ In units of its row's scale, no finite entry exceeds 2^`bits`. }];
  let parameters = (ins "unsigned":$bits);
  let assemblyFormat = "`<` $bits `>`";
  let genVerifyDecl = 1;
  let extraClassDeclaration =
      "static constexpr unsigned kMaxBits = " # !cast<string>(Crt_MaxWindowBits) # ";";
}

def Crt_Ring : Crt_Type<"Ring", "ring"> {
  let summary = "a ring of operand tiles in shared memory";
  let description = [{
    Each of its stages holds one step of K of both operands, for a product with the given tiling.
  }];
  let parameters = (ins Crt_TilingAttr:$tiling);
  let assemblyFormat = "`<` $tiling `>`";
}

def Crt_Integer : Type<CPred<"::mlir::crt::isEntryInteger($_self)">, "integer of 2 or more bits">;
def Crt_IntegerMatrix : 2DTensorOf<[Crt_Integer]>;
def Crt_FloatMatrix : 2DTensorOf<[F64, Crt_DoubleDouble]>;
def Crt_Matrix : 2DTensorOf<[Crt_Integer, F64, Crt_DoubleDouble]>;

#endif // CRT_TYPES_TD
