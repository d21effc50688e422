// How crt-compile describes a user's function to the runtime.
#ifndef CRTGEMM_RUNTIME_ABI_PROGRAM_H
#define CRTGEMM_RUNTIME_ABI_PROGRAM_H

#include "Abi.h"

namespace crt::abi {

/// But for Input, each is the dialect's op of that name.
enum class Action : uint32_t {
  // These give a matrix.
  Input,
  Digit,
  Transpose,
  Add,
  Wrap,
  Remainder,
  Reconstruct,
  ReadResidues,
  // These give planes.
  Split,
  Matmul,
  AddResidues,
  ClearPadding,
  Assume,
};

constexpr int64_t kAnySize = -1;
constexpr int64_t kNoKernel = -1;

/// Computes one value from those of earlier steps.
struct Step {
  Action action;
  uint32_t isSigned; ///< Of a matrix's entries.
  int64_t width;     ///< Of a matrix's entries, in bits.
  /// What the value's type says.
  int64_t rows, columns;
  std::array<int64_t, 2> operands;
  /// Its index in each KernelSet. Steps that no type specialises run the runtime's own kernels.
  int64_t kernel;
  /// A part of Program::numbers. Planes: their moduli. Remainder: the limbs of its modulus.
  int64_t firstNumber, numberCount;

  int64_t isTransposed; ///< Split.
  int64_t negatesLhs;   ///< Add and AddResidues.
  int64_t shiftLimbs;   ///< Add: of its left operand. Digit: its first limb.
  int64_t maxDepth;     ///< Matmul.
  double boundLog2;     ///< Assume: rounded down.
};

/// A program's kernels for one target, as parallel arrays.
struct KernelSet {
  const char *target;
  const Kernel *kernels;
  const Code *code;
};

/// The compiler emits this as crt_program_<name>. The first steps are the inputs.
struct Program {
  uint32_t version;
  uint32_t inputCount, stepCount, resultCount, targetCount;
  const char *name;
  const Step *steps;
  const int64_t *results; ///< The step that gives each.
  const uint64_t *numbers;
  const KernelSet *targets;
};

} // namespace crt::abi

#endif // CRTGEMM_RUNTIME_ABI_PROGRAM_H
