// Properties of drawn products, which RapidCheck runs and shrinks.
#ifndef CRTGEMM_TEST_EXECUTION_SUPPORT_PROPERTY_H
#define CRTGEMM_TEST_EXECUTION_SUPPORT_PROPERTY_H

#include "support/Call.h"
#include "support/Matrix.h"
#include "support/Random.h"

#include <functional>

namespace crt::test {

/// What every drawn product has, whatever its entries are.
struct Outline {
  Shape shape;
  Form form;
  Workspace workspace;
  /// The oracle can afford only narrow entries.
  bool isHuge;
};

using Property = std::function<testing::AssertionResult(const Outline &)>;

/// Checks `property` on outlines of every shape class, and on whatever else it draws. The
/// environment's CRT_TEST_CASES and CRT_TEST_SEED give the number of cases and their seed.
void checkProperty(const Property &property);

/// Uniform choices within a property. A failing case shrinks towards the least or the first.
namespace draw {

/// Both ends included.
int64_t between(int64_t least, int64_t most);
inline bool oneIn(int64_t count) { return between(1, count) == count; }

template <typename Range>
auto from(const Range &values) {
  return values.begin()[between(0, std::ssize(values) - 1)];
}
template <typename Value>
Value oneOf(std::initializer_list<Value> values) {
  return from(values);
}

/// A source for the entries of a matrix, which are too many to shrink one by one.
Random source();

} // namespace draw
} // namespace crt::test

#endif // CRTGEMM_TEST_EXECUTION_SUPPORT_PROPERTY_H
