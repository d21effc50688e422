// A sum that plain FP64 loses to cancellation.
#include <crtgemm/crtgemm.hpp>

#include <iostream>

int main() try {
  const double row[] = {1e100, 1, -1e100}, column[] = {1, 1, 1};
  double sum = 0;

  crt_options options = crt_default_options();
  options.accuracy = CRT_ROUNDED;
  crtgemm::Context context;
  context.gemm(crtgemm::dense(row, 1, 3), crtgemm::dense(column, 3, 1), crtgemm::dense(&sum, 1, 1),
               options);

  std::cout << "1e100 + 1 - 1e100 = " << sum << '\n';
  return sum == 1 ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
