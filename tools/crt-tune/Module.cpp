// The one source file of a module of candidates.

#include "crt-tune/Module.h"

extern "C" {

extern const char crt_candidate_manifest[];
extern const crt::abi::Kernel crt_candidate_kernels[];
extern const crt::abi::Code crt_candidate_code[];

[[gnu::visibility("default")]] extern const crt::tune::Module crt_candidates{
    crt_candidate_manifest, crt_candidate_kernels, crt_candidate_code};
}
