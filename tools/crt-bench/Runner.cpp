#include "crt-bench/Runner.h"

#include "crt-bench/BareGemm.h"
#include "harness/Median.h"
#include "harness/SharedLibrary.h"
#include "support/Error.h"

namespace crt::bench {
namespace {

std::vector<const char *> moduleNames(crt_device device) {
  if (device == CRT_DEVICE_CUDA)
    return {"cublas"};
  return {"flint", "fflas", "qd"};
}

double bytesOf(const crt_matrix &matrix) {
  return static_cast<double>(matrix.rows) * matrix.columns * matrix.limbs * sizeof(uint64_t);
}

void compare(Row &row, const Row &other) {
  if (!row.seconds || !other.seconds)
    return;
  row.companion = other.name;
  row.ratio =
      (*row.seconds / row.shape.multiplyAdds()) / (*other.seconds / other.shape.multiplyAdds());
}

/// A GPU's phases are short, and one late launch would distort them.
constexpr int kGpuProfiles = 5;

/// The last call's report, with the median time of each phase.
crt_report profileMedians(Product &product, int calls) {
  crt_report report{};
  std::array<std::vector<double>, CRT_PHASE_COUNT> samples;
  for (int call = 0; call < calls; ++call) {
    report = product.profile();
    for (size_t phase = 0; phase < samples.size(); ++phase)
      samples[phase].push_back(report.seconds[phase]);
  }
  std::ranges::transform(samples, report.seconds, harness::findMedian);
  return report;
}

} // namespace

void Runner::run(const Request &request) {
  rowOf(request.product, request.companion ? &rowOf(*request.companion, nullptr) : nullptr);
}

const Row &Runner::rowOf(const Case &product, const Row *companion) {
  auto [position, isNew] = rows.try_emplace({product.name, product.shape});
  Row &row = position->second;
  if (!isNew) {
    if (companion && row.companion != companion->name) {
      compare(row, *companion);
      report.add(row);
    }
    return row;
  }
  row = {product.name, kOwnLibrary, product.shape};
  try {
    measure(product, row, companion);
  } catch (const std::exception &failure) {
    row.verdict = {failure.what()};
    report.add(row);
  }
  return row;
}

void Runner::measure(const Case &product, Row &row, const Row *companion) {
  // The baseline goes first, while the device's memory is still free.
  if (!product.cpu)
    bareSeconds(product.shape);
  std::unique_ptr<Product> operands = Product::create(machine, product, options.seed);
  if (product.fmpz) {
    PeerProduct adapted = prepareFmpz(product, *operands->dense());
    time(product, *operands, {adapted.multiply}, row);
    adapted.storeResult();
  } else {
    time(product, *operands, operands->work(), row);
  }
  Checker checker(machine.pool, product, options.seed);
  row.verdict = checker.check(operands->result(), Standard::CaseAccuracy);
  if (companion)
    compare(row, *companion);

  // The check let the device idle, so one more run brings its clock back before the profile.
  if (!product.cpu)
    operands->work().runOnce();
  crt_report profile = profileMedians(*operands, product.cpu ? 1 : kGpuProfiles);
  row.device = profile.device_name;
  row.moduli = profile.moduli;
  row.int8Gemms = profile.int8_gemms;
  std::ranges::copy(profile.seconds, row.phaseSeconds.begin());
  if (!product.cpu && !product.varying)
    addBandwidthShares(product, *operands->dense(), row);
  report.add(row);
  if (options.explain)
    report.note(concat(profile.explanation, "\nkernels: ", profile.kernels));
  if (options.peers && !product.varying)
    measurePeers(product, *operands, checker, row);
}

PeerProduct Runner::prepareFmpz(const Case &product, const DenseMatrices &matrices) {
  for (const Module &module : modulesFor(CRT_DEVICE_CPU))
    if (module.prepareFmpz)
      return module.prepareFmpz(matrices, product.contextOptions());
  fail(CRT_INVALID_ARGUMENT, "fmpz needs the FLINT module");
}

void Runner::time(const Case &product, Product &operands, const Work &work, Row &row) {
  work.runOnce();
  operands.poisonResult();
  row.seconds = work.secondsPerRun(options.leastSeconds);
  if (std::optional<double> bare = product.cpu ? std::nullopt : bareSeconds(product.shape))
    row.bareGemms = *row.seconds / *bare;
}

void Runner::measurePeers(const Case &product, Product &operands, const Checker &checker,
                          const Row &own) {
  int threads = product.threads ? product.threads : machine.pool.size();
  bool isOnCpu = product.cpu || product.fmpz;
  void *stream = isOnCpu ? nullptr : machine.device().stream.handle();
  for (const Module &module : modulesFor(isOnCpu ? CRT_DEVICE_CPU : CRT_DEVICE_CUDA)) {
    for (const Peer &peer : module.peers) {
      if (!peer.accepts(product))
        continue;
      Row row{product.name, peer.name, product.shape, isOnCpu == product.cpu ? own.device : "CPU"};
      try {
        PeerProduct theirs = peer.prepare(*operands.dense(), threads, stream);
        Work work{theirs.multiply};
        if (stream)
          work.wait = [&] { machine.device().stream.synchronize(); };
        time(product, operands, work, row);
        theirs.storeResult();
        row.verdict = checker.check(operands.result(), Standard::Finite);
        compare(row, own);
      } catch (const std::exception &failure) {
        row.verdict = {failure.what()};
      }
      report.add(row);
    }
  }
}

/// Counts the fewest bytes that each phase must move: the limbs, and one for each residue.
void Runner::addBandwidthShares(const Case &product, const DenseMatrices &matrices, Row &row) {
  auto share = [&](double bytes, crt_phase phase) -> std::optional<double> {
    double seconds = *row.phaseSeconds[phase];
    return seconds > 0 ? std::optional(bytes / seconds / machine.copyBandwidth()) : std::nullopt;
  };
  auto [m, n, k] = product.shape;
  // Seven eighths of the GEMMs are Strassen's method, which has seven planes for four quadrants.
  double planes = *row.moduli * (*row.int8Gemms == *row.moduli * 7 / 8 ? 7.0 / 4 : 1);
  double splitBytes = bytesOf(matrices.a) + planes * m * k;
  if (!product.gram)
    splitBytes += bytesOf(matrices.b) + planes * k * n;
  row.splitShare = share(splitBytes, CRT_PHASE_SPLIT);
  double residueBytes = planes * m * n / (product.gram ? 2 : 1);
  row.reconstructShare = share(residueBytes + bytesOf(matrices.c), CRT_PHASE_RECONSTRUCT);
}

std::optional<double> Runner::bareSeconds(Shape shape) {
  if (bareGemms.empty())
    report.note(concat("device copies move ", std::lround(machine.copyBandwidth() / 1e9), " GB/s"));
  auto [position, isNew] = bareGemms.try_emplace(shape);
  std::optional<double> &seconds = position->second;
  if (!isNew || !options.bareGemm)
    return seconds;
  try {
    for (const Module &module : modulesFor(CRT_DEVICE_CUDA))
      seconds = timeBareGemm(machine, module, shape, options.leastSeconds);
  } catch (const std::exception &failure) {
    report.note(concat("no bare GEMM: ", failure.what()));
  }
  if (seconds)
    report.add({"", "bare GEMM", shape, machine.device().gpu.name(), seconds, 1});
  return seconds;
}

const std::vector<Module> &Runner::modulesFor(crt_device device) {
  auto [position, isNew] = modules.try_emplace(device);
  if (!isNew)
    return position->second;
  for (const char *name : moduleNames(device)) {
    try {
      harness::SharedLibrary library(concat("crt-bench-", name, ".so"));
      Module module;
      library.find<decltype(crt_bench_describe)>("crt_bench_describe")(module);
      position->second.push_back(std::move(module));
    } catch (const std::runtime_error &missing) {
      report.note(concat("without ", name, ": ", missing.what()));
    }
  }
  return position->second;
}

} // namespace crt::bench
