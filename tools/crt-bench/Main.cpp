#include "crt-bench/Runner.h"

#include <CLI/CLI.hpp>

#include <iostream>

using namespace crt::bench;

namespace {

constexpr int kFailedCase = 1, kBadUsage = 2;

int runAll(std::vector<Request> &requests, bool onCpu, const RunOptions &options,
           const std::string &jsonPath) {
  size_t nameWidth = 0;
  auto place = [&](Case &product) {
    product.cpu |= onCpu;
    nameWidth = std::max(nameWidth, product.name.size());
  };
  for (Request &request : requests) {
    place(request.product);
    if (request.companion)
      place(*request.companion);
  }
  Report report(nameWidth, jsonPath);
  Runner runner(options, report);
  for (const Request &request : requests)
    runner.run(request);
  return report.hasFailure() ? kFailedCase : 0;
}

int run(int argc, char **argv) {
  std::vector<std::string> names = {"int128"};
  std::vector<int64_t> sizes = {1024};
  std::string device = "auto";
  std::string jsonPath;
  RunOptions options;

  CLI::App app("Times crtgemm's products beside its peers, and checks every result.", "crt-bench");
  app.option_defaults()->always_capture_default();
  app.add_option("cases", names, "Suites, cases, or CASE/COMPANION for the ratio of two");
  app.add_option("-n,--sizes", sizes, "Sizes for the cases that give no n, joined by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, INT32_MAX));
  app.add_option("--device", device, "auto takes the GPU if there is one")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  app.add_option("--seconds", options.leastSeconds, "The least length of a timed loop")
      ->check(CLI::Range(0.0, 3600.0));
  app.add_option("--seed", options.seed, "Chooses the operands and the checks");
  app.add_option("--json", jsonPath, "Also write the rows to this file");
  app.add_flag("--explain", options.explain, "Print each product's plan and kernels");
  app.add_flag_callback("--no-bare", [&] { options.bareGemm = false; }, "Skip the bare GEMM");
  app.add_flag_callback("--no-peers", [&] { options.peers = false; }, "Skip the other libraries");
  app.footer(describeCases() + "\n" + describeSuites());
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }

  std::vector<Request> requests = expandRequests(names, sizes);
  bool onCpu = device == "cpu" || (device == "auto" && !crt::harness::Gpu::isPresent());
  return runAll(requests, onCpu, options, jsonPath);
}

} // namespace

int main(int argc, char **argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception &error) {
    std::cerr << "crt-bench: " << error.what() << '\n';
    return kBadUsage;
  }
}
