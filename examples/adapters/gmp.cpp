// The 1000th Fibonacci number, as a power of a matrix of mpz_class.
#include <crtgemm/gmp.hpp>
#include <gmpxx.h>

#include <iostream>

int main() try {
  const mpz_class step[] = {1, 1, 1, 0};
  mpz_class power[] = {1, 0, 0, 1};
  crtgemm::MpzMatrix matrix(power, 2, 2);
  for (int i = 0; i < 1000; ++i)
    crtgemm::multiply(matrix, matrix, crtgemm::MpzMatrix(step, 2, 2));

  std::cout << "F(1000) = " << power[1].get_str() << '\n';
  return power[1] == mpz_class::fibonacci(1000) ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
