#include "compiler/Target.h"

namespace mlir::crt {
namespace {

constexpr std::array<Target, 5> kTargets{{
    {"sm_90a", Isa::Hopper, kGpuLayout, 1, "sm_90a", "+ptx80"},
    {"sm_80", Isa::Ampere, kGpuLayout, 1, "sm_80", "+ptx80"},
    {"avx512vnni", Isa::Avx512Vnni, kCpuLayout, 16, "x86-64-v4", "+avx512vnni"},
    {"avx2", Isa::Avx2, kCpuLayout, 8, "x86-64-v3", ""},
    {"generic", Isa::Generic, kCpuLayout, 4, "x86-64", ""},
}};

} // namespace

ArrayRef<Target> getTargets() { return kTargets; }

const Target *findTarget(StringRef name, StringRef family, Location location) {
  auto candidates = llvm::make_filter_range(kTargets, [&](const Target &target) {
    return family.empty() || target.getFamily() == family;
  });
  for (const Target &target : candidates)
    if (target.name == name)
      return &target;
  InFlightDiagnostic error = emitError(location) << "unknown target '" << name << "'; choose from ";
  llvm::interleaveComma(candidates, error, [&](const Target &target) { error << target.name; });
  return nullptr;
}

const Target *findTarget(StringRef name, Location location) {
  return findTarget(name, "", location);
}

} // namespace mlir::crt
