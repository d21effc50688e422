#ifndef CRTGEMM_RUNTIME_PLAN_SCHEDULE_H
#define CRTGEMM_RUNTIME_PLAN_SCHEDULE_H

#include "plan/Plan.h"
#include "plan/Queue.h"

namespace crt {

/// Gives `queue` every step of a plan, in order. The steps depend on nothing but the arguments.
/// `status` is an abi::Status for results that C cannot hold. C must overlap neither operand.
void schedule(const Problem &problem, const Machine &machine, const Plan &plan,
              abi::Address workspace, abi::Address status, Queue &queue);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PLAN_SCHEDULE_H
