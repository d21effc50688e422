// What takes floating-point matrices to integers and back. A line is a row of the left operand or,
// under `transposed`, a column of the right one.

include "dialect/Types.td"

def Crt_ScanExponentsOp : Crt_KernelOp<"scan_exponents"> {
  let summary = "Finds each line's highest and lowest set bit, and whether it is all finite";
  let arguments = (ins Crt_FloatMatrix:$input, UnitAttr:$transposed);
  let results = (outs Crt_Lines:$result);
}

def Crt_ScanMagnitudesOp : Crt_KernelOp<"scan_magnitudes"> {
  let summary = "Adds the sum and the sum of squares of each line's magnitudes";
  let description = [{ The sums are integers, so they do not depend on the order of summation. }];
  let arguments = (ins Crt_FloatMatrix:$input, Crt_Lines:$lines, UnitAttr:$transposed);
  let results = (outs Crt_Lines:$result);
}

def Crt_SummarizeOp : Crt_KernelOp<"summarize"> {
  let summary = "Takes the maxima over lines from which the planner chooses the scales' bits";
  let arguments = (ins Crt_Lines:$lines);
  let results = (outs 1DTensorOf<[I64]>:$result);
}

def Crt_ChooseScalesOp : Crt_KernelOp<"choose_scales"> {
  let summary = "Gives each line the finest scale that keeps it within the result type's bits";
  let description = [{
    The bits hold the line's 2-norm or, under `window`, its largest entry.
  }];
  let arguments = (ins Crt_Lines:$lines, UnitAttr:$window);
  let results = (outs Crt_Scales:$result);
}

def Crt_QuantizeOp : Crt_KernelOp<"quantize"> {
  let summary = "Rounds each entry to an integer in units of its line's scale";
  let arguments = (ins Crt_FloatMatrix:$input, Crt_Scales:$scales, UnitAttr:$transposed);
  let results = (outs Crt_IntegerMatrix:$result);
  let hasVerifier = 1;
}

def Crt_RoundOp : Crt_KernelOp<"round"> {
  let summary = "Scales integers of any width by their row and column, and rounds them once";
  let description = [{ Its kernel also applies a call's alpha and beta. }];
  let arguments = (ins Crt_IntegerMatrix:$input, Crt_Scales:$row_scales, Crt_Scales:$column_scales);
  let results = (outs Crt_FloatMatrix:$result);
  let hasVerifier = 1;
}

def Crt_SumEntriesOp : Crt_KernelOp<"sum_entries", [AllTypesMatch<["product", "result"]>]> {
  let summary = "Replaces the listed entries of a product by their correctly rounded exact sums";
  let arguments = (ins Crt_FloatMatrix:$lhs, Crt_FloatMatrix:$rhs, Crt_FloatMatrix:$product,
                       2DTensorOf<[I32]>:$positions, UnitAttr:$transposed);
  let results = (outs Crt_FloatMatrix:$result);
}

def Crt_SumSpecialsOp : Crt_KernelOp<"sum_specials", [AllTypesMatch<["product", "result"]>]> {
  let summary = "Replaces the entries of a product that have a NaN or an infinity among their terms";
  let arguments = (ins Crt_FloatMatrix:$lhs, Crt_FloatMatrix:$rhs, Crt_FloatMatrix:$product,
                       Crt_Scales:$row_scales, Crt_Scales:$column_scales, UnitAttr:$transposed);
  let results = (outs Crt_FloatMatrix:$result);
}
