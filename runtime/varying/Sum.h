#ifndef CRTGEMM_RUNTIME_VARYING_SUM_H
#define CRTGEMM_RUNTIME_VARYING_SUM_H

#include "varying/Integer.h"

#include <vector>

namespace crt::varying {

/// A sum of integers that grows to the length of its own terms.
class Sum {
public:
  /// Keeps the memory for the next sum.
  void clear();

  void add(Integer term);
  void addProduct(Integer a, Integer b);

  /// The total, reduced into [0, modulus) unless `modulus` is empty. Valid until the next change.
  Integer finish(Magnitude modulus);

private:
  // Apart, so that no term has to borrow through the whole length of the sum.
  std::vector<uint64_t> positive, negative;
};

} // namespace crt::varying

#endif // CRTGEMM_RUNTIME_VARYING_SUM_H
