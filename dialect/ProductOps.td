// A product and its three steps.

include "dialect/Types.td"
include "mlir/IR/SymbolInterfaces.td"

def Crt_GemmOp : Crt_Op<"gemm", [Pure]> {
  let summary = "Multiplies two matrices exactly";
  let description = [{
    Computes `lhs` times `rhs`, or times its transpose. Signless integers are signed.

    - `max_k` limits the inner dimension, and is needed where that is dynamic.
    - `basis` names the moduli. The default is the shortest sufficient prefix of the byte chain or,
      past that, of the wide chain.
    - `assume` states a bound on the result that the types do not give; see `crt.assume`.
    - `mod` reduces the result into [0, mod).
    - `window`, for floating point, first rounds each entry to that many bits under the largest in
      its row of `lhs` or column of `rhs`. The sum is exact and is rounded once.

    ```mlir
    %c = crt.gemm %a, %b max_k 4096 : tensor<?x?xi128>, tensor<?x?xi128> -> tensor<?x?xi320>
    %d = crt.gemm %x, %x transposed basis [251, 241, 239] assume 2**20
        : tensor<8x64xi64>, tensor<8x64xi64> -> tensor<8x8xi32>
    ```
  }];
  let arguments = (ins Crt_Matrix:$lhs, Crt_Matrix:$rhs, UnitAttr:$transposed,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$max_k,
                       OptionalAttr<Crt_BasisAttr>:$basis, OptionalAttr<Crt_BoundAttr>:$assume,
                       OptionalAttr<Crt_BoundAttr>:$mod,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntPositive,
                                                           IntMaxValue<Crt_MaxWindowBits>]>>:$window);
  let results = (outs Crt_Matrix:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs (`transposed` $transposed^)?
    oilist(`max_k` $max_k | `basis` custom<Basis>($basis) | `assume` custom<Bound>($assume)
           | `mod` custom<Bound>($mod) | `window` $window)
    attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// Two such operands already expand into 4096 products of digits.
    static constexpr unsigned kMaxOperandBits = 1 << 20;

    /// The bound on the integers that stand for an operand's entries.
    Bound getOperandBound(::mlir::Value operand);
    /// The static inner dimension, or else `max_k`.
    int64_t getDepthLimit();
    /// The bound on the integer product, `assume` included.
    Bound getProductBound();
  }];
}

def Crt_SplitOp : Crt_KernelOp<"split"> {
  let summary = "Takes a matrix to residue planes";
  let description = [{
    The planes are those of the matrix or, for the right operand of a product, of its transpose.
    Floating-point entries are first rounded to integers in units of their row's scale.
  }];
  let arguments = (ins Crt_Matrix:$input, Optional<Crt_Scales>:$scales, UnitAttr:$transposed);
  let results = (outs Crt_Planes:$result);
  let assemblyFormat = [{
    $input (`transposed` $transposed^)? (`by` $scales^ `:` qualified(type($scales)))? attr-dict
    `:` type($input) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Crt_MatmulOp : Crt_KernelOp<"matmul"> {
  let summary = "Multiplies planes, modulus by modulus";
  let description = [{
    Computes `lhs` times the transpose of `rhs`, so that both run along K. The result's bound is at
    least K times the operands' bounds, with `max_k` standing for a dynamic K.
  }];
  let arguments = (ins Crt_Planes:$lhs, Crt_Planes:$rhs,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$max_k);
  let results = (outs Crt_Planes:$result);
  let assemblyFormat = [{
    $lhs `,` $rhs (`max_k` $max_k^)? attr-dict
    `:` qualified(type($lhs)) `,` qualified(type($rhs)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Crt_AddResiduesOp : Crt_KernelOp<"add_residues"> {
  let summary = "Adds or subtracts planes, modulus by modulus";
  let description = [{
    Computes `lhs`, perhaps negated, plus `rhs`. The result's bound is at least the sum of theirs.
  }];
  let arguments = (ins Crt_Planes:$lhs, Crt_Planes:$rhs, UnitAttr:$negated);
  let results = (outs Crt_Planes:$result);
  let hasVerifier = 1;
}

def Crt_ClearPaddingOp : Crt_KernelOp<"clear_padding", [AllTypesMatch<["input", "result"]>]> {
  let summary = "Copies planes, with zeros between their last column and the end of its tile";
  let description = [{
    A matmul's kernel reads whole tiles, so one of its operands must have zeros there. All kernels
    but its own leave them; `--crt-clear-padding` puts this op between two products.
  }];
  let arguments = (ins Crt_Planes:$input);
  let results = (outs Crt_Planes:$result);
}

def Crt_AssumeOp : Crt_Op<"assume", [Pure]> {
  let summary = "States a bound that comes from the data";
  let description = [{
    Tightens the bound of planes. It is the one step that no verifier proves. The bound reaches the
    descriptor of the kernel that reconstructs them, and the runtime's planner launches that kernel
    only for operands that it has shown to meet it. A program from `crt-compile` shows it from the
    norms of its inputs, or stops.
  }];
  let arguments = (ins Crt_Planes:$input);
  let results = (outs Crt_Planes:$result);
  let assemblyFormat = [{
    $input attr-dict `:` qualified(type($input)) `->` qualified(type($result))
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Crt_ReconstructOp : Crt_KernelOp<"reconstruct"> {
  let summary = "Recovers a matrix from residue planes";
  let description = [{
    The basis must recover the planes' bound, and an integer result must hold it. A floating-point
    result is each integer times its row's and its column's scale, rounded once.
  }];
  let arguments = (ins Crt_Planes:$input, Variadic<Crt_Scales>:$scales);
  let results = (outs Crt_Matrix:$result);
  let assemblyFormat = [{
    $input (`by` $scales^ `:` qualified(type($scales)))? attr-dict
    `:` qualified(type($input)) `->` type($result)
  }];
  let hasVerifier = 1;
}

def Crt_ReadResiduesOp : Crt_KernelOp<"read_residues"> {
  let summary = "Reads the plane of a one-modulus byte basis as integers in [0, modulus)";
  let arguments = (ins Crt_Planes:$input);
  let results = (outs Crt_IntegerMatrix:$result);
  let hasVerifier = 1;
}

def Crt_LaunchOp : Crt_Op<"launch", [Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs an outlined kernel";
  let description = [{
    The operands and results are those of the op that was outlined, whatever signature the kernel
    has been lowered to since.
  }];
  let arguments = (ins SymbolRefAttr:$kernel, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = "$kernel `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)";
}
