#ifndef CRTGEMM_TOOLS_CRT_TUNE_SUBSTITUTION_H
#define CRTGEMM_TOOLS_CRT_TUNE_SUBSTITUTION_H

#include "crt-tune/Trial.h"
#include "product/Context.h"

namespace crt::tune {

/// While this lives, the context launches the candidate in place of the kernels that do its job,
/// for every class of shapes.
class Substitution {
public:
  Substitution(Context &context, const Catalogue &original, const Candidate &candidate);
  ~Substitution() { context.useCatalogue(original); }
  Substitution(const Substitution &) = delete;
  Substitution &operator=(const Substitution &) = delete;

private:
  Context &context;
  const Catalogue &original;
  abi::Catalogue header;
  std::vector<abi::Kernel> kernels;
  std::vector<abi::Code> code;
  std::optional<Catalogue> changed;
};

} // namespace crt::tune

#endif // CRTGEMM_TOOLS_CRT_TUNE_SUBSTITUTION_H
