// A product from its scan to its last step. `problem` arrives with its views and its update.
#ifndef CRTGEMM_RUNTIME_PRODUCT_PRODUCTS_H
#define CRTGEMM_RUNTIME_PRODUCT_PRODUCTS_H

#include "product/Call.h"

namespace crt {

/// A C without limbs, which only a query has, gets just enough of them.
void multiplyIntegers(Call &call, Problem problem);
void multiplyFloats(Call &call, Problem problem);

} // namespace crt

#endif // CRTGEMM_RUNTIME_PRODUCT_PRODUCTS_H
