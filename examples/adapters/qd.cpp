// How far a double-double rotation is from orthogonal: Q^T Q - I, by MPLAPACK's call.
#include <crtgemm/qd.hpp>

#include <iostream>

int main() try {
  dd_real sine, cosine;
  sincos(dd_real(1), sine, cosine);
  const dd_real rotation[] = {cosine, sine, -sine, cosine};
  dd_real residual[] = {1, 0, 0, 1};

  crtgemm::Rgemm("T", "N", 2, 2, 2, 1.0, rotation, 2, rotation, 2, -1.0, residual, 2);

  std::cout << "cos^2 + sin^2 - 1 = " << to_double(residual[0]) << '\n';
  return abs(residual[0]) < 1e-30 ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
