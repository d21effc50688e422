#ifndef CRTGEMM_TOOLS_CRT_BENCH_RUNNER_H
#define CRTGEMM_TOOLS_CRT_BENCH_RUNNER_H

#include "crt-bench/Product.h"
#include "crt-bench/Report.h"
#include "crt-bench/Suites.h"

#include <map>
#include <optional>

namespace crt::bench {

struct RunOptions {
  double leastSeconds = 0.4;
  uint64_t seed = 1;
  bool bareGemm = true;
  bool peers = true;
  bool explain = false;
};

/// Times and checks cases, each once however often it is asked for. A failure becomes a row.
class Runner {
public:
  Runner(const RunOptions &options, Report &report) : options(options), report(report) {}

  void run(const Request &request);

private:
  const Row &rowOf(const Case &product, const Row *companion);
  void measure(const Case &product, Row &row, const Row *companion);
  PeerProduct prepareFmpz(const Case &product, const DenseMatrices &matrices);
  void measurePeers(const Case &product, Product &operands, const Checker &checker, const Row &own);
  void addBandwidthShares(const Case &product, const DenseMatrices &matrices, Row &row);
  /// Warms up, poisons the result and runs the timed loop.
  void time(const Case &product, Product &operands, const Work &work, Row &row);
  std::optional<double> bareSeconds(Shape shape);
  const std::vector<Module> &modulesFor(crt_device device);

  RunOptions options;
  Report &report;
  Machine machine;
  std::map<crt_device, std::vector<Module>> modules;
  std::map<Shape, std::optional<double>> bareGemms;
  std::map<std::pair<std::string, Shape>, Row> rows;
};

} // namespace crt::bench

#endif // CRTGEMM_TOOLS_CRT_BENCH_RUNNER_H
