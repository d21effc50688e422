#include "support/Call.h"

#include <sstream>

namespace crt::test {
namespace {

std::string copyText(const char *text) { return text ? text : ""; }

std::string describe(const Call &call) {
  const crt_options &options = call.options;
  std::ostringstream text;
  text << "\n  A: " << call.a << "\n  B: " << call.b << "\n  C: " << call.c << "\n  "
       << (call.isGram ? "Gram, " : "") << "alpha " << options.alpha[0] << ", beta "
       << options.beta[0] << ", declared bits " << options.a_bits << " and " << options.b_bits
       << ", modulus of " << options.modulus.size << " limbs, accuracy " << options.accuracy
       << ", window " << options.window_bits;
  return text.str();
}

size_t chooseCap(const Target &target, Call call, double share) {
  size_t uncapped = query(target, call).report.workspace_bytes;
  call.options.max_memory = 1;
  size_t least = leastBytesIn(query(target, call).message).value_or(1);
  return least +
         static_cast<size_t>(share * static_cast<double>(std::max(uncapped, least) - least));
}

} // namespace

Outcome::Outcome(crt_status status, const crt_report &report)
    : status(status), report(report), message(status == CRT_OK ? "" : crt_last_error()),
      deviceName(copyText(report.device_name)), kernels(copyText(report.kernels)),
      explanation(copyText(report.explanation)) {}

Outcome query(const Target &target, const Call &call) {
  crt_report report{};
  crt_options options = call.options;
  if (call.isGram)
    options.b_bits = options.a_bits;
  crt_status status = crt_query(target.context, &call.a, &call.b, &call.c, &options, &report);
  return Outcome(status, report);
}

Outcome multiply(const Target &target, const Call &call) {
  crt_report report{};
  crt_status status =
      call.isGram ? crt_gram(target.context, &call.a, &call.c, &call.options, &report)
                  : crt_gemm(target.context, &call.a, &call.b, &call.c, &call.options, &report);
  return Outcome(status, report);
}

Outcome multiply(const Target &target, Call call, const Workspace &workspace) {
  if (workspace.capShare)
    call.options.max_memory = chooseCap(target, call, *workspace.capShare);
  std::optional<GuardedBuffer> buffer;
  if (workspace.isCallers) {
    buffer.emplace(target.backend.device == CRT_DEVICE_CUDA ? CRT_CUDA : CRT_HOST,
                   query(target, call).report.workspace_bytes);
    call.options.workspace = buffer->data();
    call.options.workspace_bytes = buffer->size();
  }

  Outcome outcome = multiply(target, call);
  if (outcome.status != CRT_OK)
    return outcome;
  if (workspace.capShare)
    EXPECT_LE(outcome.report.workspace_bytes, call.options.max_memory) << outcome.explanation;
  if (buffer) {
    outcome.status = crt_wait(target.context, call.options.stream);
    if (outcome.status != CRT_OK)
      outcome.message = crt_last_error();
    EXPECT_TRUE(buffer->guardsAreIntact()) << outcome.explanation;
  }
  return outcome;
}

std::optional<size_t> leastBytesIn(const std::string &message) {
  constexpr std::string_view kLead = "at least ";
  size_t position = message.find(kLead);
  if (position == std::string::npos)
    return std::nullopt;
  std::istringstream rest(message.substr(position + kLead.size()));
  size_t bytes = 0;
  std::string unit;
  if (rest >> bytes >> unit && unit.starts_with("bytes"))
    return bytes;
  return std::nullopt;
}

testing::AssertionResult succeeded(const Outcome &outcome) {
  if (outcome.status == CRT_OK)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.message;
}

testing::AssertionResult refused(const Outcome &outcome, crt_status status,
                                 std::string_view cause) {
  if (outcome.status == status && !outcome.message.empty() &&
      outcome.message.find(cause) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "expected status " << status << " mentioning '" << cause << "', got " << outcome.status
         << " with '" << outcome.message << "'";
}

StagedProduct::StagedProduct(StoredMatrix a, std::optional<StoredMatrix> b, StoredMatrix c,
                             Form form)
    : a(std::move(a)), b(std::move(b)), c(std::move(c)),
      call{.a = this->a.view(),
           .b = this->b ? this->b->view() : crt_transpose(this->a.view()),
           .c = this->c.view(),
           .isGram = form == Form::Gram} {}

testing::AssertionResult StagedProduct::judge(const Outcome &outcome,
                                              const testing::AssertionResult &values) const {
  testing::AssertionResult verdict = succeeded(outcome);
  if (verdict)
    verdict = values;
  if (verdict && !c.surroundingsAreUntouched())
    verdict = testing::AssertionFailure() << "bytes around C's entries were written";
  if (verdict && (!a.isUntouched() || (b && !b->isUntouched())))
    verdict = testing::AssertionFailure() << "an operand was written";
  if (!verdict)
    verdict << describe(call) << "\n  kernels: " << outcome.kernels << "\n" << outcome.explanation;
  return verdict;
}

} // namespace crt::test
