// One line differs from a FLINT program: crtgemm::fmpz_mat_mul for fmpz_mat_mul.
#include <iostream>

#include <crtgemm/flint.hpp>

int main() try {
  constexpr slong kOrder = 100;
  fmpz_mat_t pascal, ours, theirs;
  for (fmpz_mat_struct *matrix : {pascal, ours, theirs})
    fmpz_mat_init(matrix, kOrder, kOrder);
  for (slong i = 0; i < kOrder; ++i)
    for (slong j = 0; j < kOrder; ++j)
      fmpz_bin_uiui(fmpz_mat_entry(pascal, i, j), i + j, i);

  crtgemm::fmpz_mat_mul(ours, pascal, pascal);
  fmpz_mat_mul(theirs, pascal, pascal);

  bool isEqual = fmpz_mat_equal(ours, theirs);
  std::cout << "The square of Pascal's matrix " << (isEqual ? "equals" : "differs from")
            << " FLINT's\n";
  for (fmpz_mat_struct *matrix : {pascal, ours, theirs})
    fmpz_mat_clear(matrix);
  return isEqual ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
