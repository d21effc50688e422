#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_CHILDPROCESS_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_CHILDPROCESS_H

#include <functional>

namespace crt::test {

/// Runs `body` in a forked child. The test fails if an expectation there does, or if it crashes.
void runInChild(const std::function<void()> &body);

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_CHILDPROCESS_H
