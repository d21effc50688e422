#include "product/Call.h"

#include "plan/Schedule.h"
#include "support/Error.h"

#include <utility>

namespace crt {
namespace {

/// A workspace that any machine can spare.
constexpr int64_t kTrivialBytes = int64_t{1} << 20;

crt_phase getPhase(abi::Kind kind) {
  using enum abi::Kind;
  switch (kind) {
  case Scan:
  case CheckWidth:
  case ScanExponents:
  case ScanMagnitudes:
  case Summarize:
  case ChooseScales:
    return CRT_PHASE_SCAN;
  case Split:
  case Quantize:
  case GatherBytes:
  case ReduceBytes:
    return CRT_PHASE_SPLIT;
  case Matmul:
    return CRT_PHASE_MATMUL;
  default:
    return CRT_PHASE_RECONSTRUCT;
  }
}

int64_t toBytes(size_t bytes) { return static_cast<int64_t>(std::min<size_t>(bytes, kUnlimited)); }

/// The operands that need a copy before C is written. A Gram product has only one.
std::vector<View> findOverlapped(const Problem &problem) {
  std::vector<View> views;
  if (problem.a.view.mayOverlap(problem.c))
    views.push_back(problem.a.view);
  if (!problem.isGram && problem.b.view.mayOverlap(problem.c))
    views.push_back(problem.b.view);
  return views;
}

} // namespace

void ObservedQueue::launch(const abi::Kernel &kernel, const void *arguments, const Grid &grid) {
  backend.load(kernel);
  if (rehearses)
    return;
  if (report)
    report->kernels.emplace(kernel.name.data());
  if (isTimed)
    backend.mark(getPhase(kernel.kind));
  backend.launch(kernel, arguments, grid);
}

void ObservedQueue::upload(Role role, const View &host, const View &staged) {
  if (rehearses)
    return;
  if (isTimed)
    backend.mark(CRT_PHASE_COPY);
  backend.upload(role, host, staged);
}

void ObservedQueue::download(const View &staged, const View &host) {
  if (rehearses)
    return;
  if (isTimed)
    backend.mark(CRT_PHASE_COPY);
  backend.download(staged, host);
}

void ObservedQueue::clear(abi::Address address, int64_t bytes) const {
  if (!rehearses)
    backend.clear(address, bytes);
}

void ObservedQueue::write(abi::Address to, const void *from, int64_t bytes) const {
  if (!rehearses)
    backend.write(to, from, bytes);
}

Call::Call(Backend &device, CpuBackend &host, const crt_options &options, bool isQuery,
           bool onlyEnqueues, Report *report)
    : device(device), host(host), options(options), isQuery(isQuery), onlyEnqueues(onlyEnqueues),
      report(report), onDevice(device, isQuery ? nullptr : report, options.time_phases != 0),
      onHost(host, isQuery ? nullptr : report, options.time_phases != 0) {
  if (&host != &device)
    host.begin(nullptr, false);
  device.begin(options.stream, onlyEnqueues);
}

Call::~Call() { device.end(/*hasFailed=*/std::uncaught_exceptions() > 0 && !onlyEnqueues); }

Launcher Call::getLauncher(Backend &backend, const Problem &problem) {
  return {getQueue(backend), *backend.getMachine().catalogue, problem.shape()};
}

abi::Address Call::reserveAhead(int64_t bytes) {
  aheadBytes = alignUp(bytes, kWorkspaceAlignment);
  // A workspace too small even for this is refused with the plan, which knows the whole need.
  bool usesCallers =
      options.workspace && !isQuery && toBytes(options.workspace_bytes) >= aheadBytes;
  return usesCallers ? toAddress(options.workspace) : device.scanSpace.reserve(aheadBytes);
}

void Call::protectOperands(const Problem &problem) {
  for (const View &view : findOverlapped(problem))
    if (!device.getMachine().stages(view))
      copyBytes += alignUp(view.denseBytes(), kWorkspaceAlignment);
}

void Call::copyOverlapped(Problem &problem, abi::Address space) {
  for (const View &view : findOverlapped(problem)) {
    bool isOnDevice = !device.getMachine().stages(view);
    if (!isOnDevice && isQuery)
      continue;
    abi::Address address =
        isOnDevice ? space
                   : toAddress(hostCopies.emplace_back(host.allocate(view.denseBytes())).get());
    space += isOnDevice ? alignUp(view.denseBytes(), kWorkspaceAlignment) : 0;
    // Adding nothing to a matrix copies its bits, whatever they stand for.
    View copy = view.packedAt(address, view.isColumnMajor());
    getLauncher(getOwner(view), problem).add(copy, view);
    for (Operand *operand : {&problem.a, &problem.b})
      if (operand->view == view)
        operand->view = copy;
  }
}

int64_t Call::getCap() const {
  return std::min(options.max_memory == 0 ? kUnlimited : toBytes(options.max_memory),
                  options.workspace ? toBytes(options.workspace_bytes) : kUnlimited);
}

std::optional<Plan> Call::tryToPlan(const Problem &problem) {
  int64_t cap = getCap();
  // Copies of the operands from an earlier plan are in the workspace, which must not move.
  if (hasRun && copyBytes > 0 && !options.workspace)
    cap = std::min(cap, aheadBytes + device.workspace.size());
  std::optional<Plan> chosen = choosePlan(problem, device.getMachine(), cap - getFixedBytes());
  // Asking how much memory is free takes longer than a small product.
  bool mustAllocate = chosen && !options.workspace &&
                      copyBytes + chosen->buffers.totalBytes > device.workspace.size();
  if (!mustAllocate || copyBytes + chosen->buffers.totalBytes <= kTrivialBytes)
    return chosen;
  int64_t available = device.getDefaultCap() - copyBytes;
  return chosen->buffers.totalBytes <= available
             ? chosen
             : choosePlan(problem, device.getMachine(), available);
}

Plan Call::plan(const Problem &problem) {
  if (std::optional<Plan> chosen = tryToPlan(problem))
    return *chosen;
  int64_t least = getFixedBytes() + findLeastWorkspace(problem, device.getMachine());
  std::string has = options.workspace && toBytes(options.workspace_bytes) < least
                        ? concat("the workspace has ", options.workspace_bytes)
                    : options.max_memory != 0 && toBytes(options.max_memory) < least
                        ? concat("the memory cap is ", options.max_memory)
                        : concat(device.getName(), " has too little free");
  fail(CRT_OUT_OF_MEMORY, "this product needs a workspace of at least ", least, " bytes, but ",
       has);
}

bool Call::allowFor(const Problem &problem) {
  fallbackBytes = findLeastWorkspace(problem, device.getMachine());
  return getFixedBytes() + fallbackBytes <= getCap();
}

void Call::run(Problem &problem, const Plan &plan) {
  int64_t bufferBytes = std::max(plan.buffers.totalBytes, fallbackBytes);
  if (report) {
    report->workspaceBytes =
        std::max<size_t>(report->workspaceBytes, getFixedBytes() + bufferBytes);
    report->moduli = plan.method.moduli;
    report->int8Gemms += countGemms(problem, plan.method);
    report->explanation += explain(problem, plan);
  }
  abi::Address space = 0;
  if (!isQuery)
    space = options.workspace ? toAddress(options.workspace) + aheadBytes
                              : device.workspace.reserve(copyBytes + bufferBytes);
  stopLooking();
  copyOverlapped(problem, space);
  hasRun = true;
  schedule(problem, device.getMachine(), plan, space + copyBytes, getStatus(device), onDevice);
}

void Call::finish() {
  device.flush();
  if (onlyEnqueues || isQuery)
    return;
  device.wait();
  if (options.time_phases != 0 && report) {
    device.collectTimes(report->seconds);
    host.collectTimes(report->seconds);
  }
  throwIfRaised(device.getStatus(false));
}

void throwIfRaised(abi::Status &status) {
  abi::Status raised = std::exchange(status, {});
  if (raised.entryTooWide != 0)
    fail(CRT_ENTRY_TOO_WIDE, "an entry is wider than a_bits or b_bits declares, so C is undefined");
  if (raised.resultTooWide != 0)
    fail(CRT_OUTPUT_TOO_NARROW, "an entry of the result does not fit C's type, so C is undefined");
}

} // namespace crt
