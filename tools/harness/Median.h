#ifndef CRTGEMM_TOOLS_HARNESS_MEDIAN_H
#define CRTGEMM_TOOLS_HARNESS_MEDIAN_H

#include <algorithm>
#include <vector>

namespace crt::harness {

/// Of an even number of values, the lower of the middle two. Requires at least one.
inline double findMedian(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) / 2];
}

} // namespace crt::harness

#endif // CRTGEMM_TOOLS_HARNESS_MEDIAN_H
