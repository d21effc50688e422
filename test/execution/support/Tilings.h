#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_TILINGS_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_TILINGS_H

#include "support/Property.h"

namespace crt::test {

/// checkProperty, where each case also draws every tuned kernel's tiling from crt-tune's
/// candidates. Skips the test unless the target's module of candidates is in the build's lib/, or
/// in the folder that the environment's CRT_TEST_CANDIDATES names.
void checkUnderAnyTiling(const Target &target, const Property &property);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_TILINGS_H
