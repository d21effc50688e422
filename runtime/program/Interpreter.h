#ifndef CRTGEMM_RUNTIME_PROGRAM_INTERPRETER_H
#define CRTGEMM_RUNTIME_PROGRAM_INTERPRETER_H

#include "backend/Backend.h"
#include "program/Arguments.h"

namespace crt::program {

/// Runs the steps in order, inside a call on `backend`, and waits for the results.
void interpret(Invocation &invocation, const abi::KernelSet &kernels, Backend &backend);

} // namespace crt::program

#endif // CRTGEMM_RUNTIME_PROGRAM_INTERPRETER_H
