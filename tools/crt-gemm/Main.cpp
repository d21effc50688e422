#include "Command.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <new>

namespace {

/// A file opened later would otherwise take a closed stream's number, and what is written to it.
void occupyClosedStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
}

} // namespace

int main(int argc, char **argv) {
  using namespace crt::cli;
  occupyClosedStreams();
  try {
    const std::variant<Options, int> parsed = parseCommandLine(argc, argv);
    if (const int *status = std::get_if<int>(&parsed))
      return *status;
    runCommand(std::get<Options>(parsed));
    return EXIT_SUCCESS;
  } catch (const std::bad_alloc &) {
    std::cerr
        << "crt-gemm: out of memory; the operands and the product are held whole, zeros too\n";
  } catch (const std::exception &error) {
    std::cerr << "crt-gemm: " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}
