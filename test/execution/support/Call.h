#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_CALL_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_CALL_H

#include "crtgemm/crtgemm.h"
#include "support/Backend.h"
#include "support/StoredMatrix.h"

#include <optional>
#include <string>
#include <string_view>

namespace crt::test {

/// The arguments of crt_gemm, or of crt_gram, which ignores `b`.
struct Call {
  crt_matrix a, b, c;
  crt_options options = crt_default_options();
  bool isGram = false;
};

/// What a call returned, owning its text.
struct Outcome {
  Outcome(crt_status status, const crt_report &report);

  crt_status status;
  crt_report report;
  std::string message, deviceName, kernels, explanation;
};

/// What a call is given to work in.
struct Workspace {
  /// A cap from 0, the least that the library names, to 1, what it takes without a cap.
  std::optional<double> capShare;
  /// The caller's own, of exactly the queried size, full of junk and guarded.
  bool isCallers = false;
};

Outcome query(const Target &target, const Call &call);
Outcome multiply(const Target &target, const Call &call);
/// Also waits for the product, and checks that it kept within the workspace.
Outcome multiply(const Target &target, Call call, const Workspace &workspace);

/// The N of a message's "at least N bytes".
std::optional<size_t> leastBytesIn(const std::string &message);

testing::AssertionResult succeeded(const Outcome &outcome);
/// Whether the call gave `status`, with a message that mentions `cause`.
testing::AssertionResult refused(const Outcome &outcome, crt_status status,
                                 std::string_view cause = "");

/// How a product's second operand is given.
enum class Form {
  General,
  Gram,          ///< crt_gram(A).
  TransposedView ///< crt_gemm(A, crt_transpose(A)).
};

/// The three matrices of a product in guarded memory, and the call on them.
struct StagedProduct {
  /// Without `b`, the second operand is the transpose of the first.
  StagedProduct(StoredMatrix a, std::optional<StoredMatrix> b, StoredMatrix c, Form form);

  /// Whether the call succeeded, wrote nothing but C's entries, and `values` holds. A failure
  /// describes the call and its plan.
  testing::AssertionResult judge(const Outcome &outcome,
                                 const testing::AssertionResult &values) const;

  StoredMatrix a;
  std::optional<StoredMatrix> b;
  StoredMatrix c;
  Call call;
};

} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_CALL_H
