#include "Command.h"

#include <cstdlib>
#include <iostream>
#include <new>

int main(int argc, char **argv) {
  using namespace crt::cli;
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
