#ifndef CRTGEMM_RUNTIME_SUPPORT_CONVERTER_H
#define CRTGEMM_RUNTIME_SUPPORT_CONVERTER_H

#include "crtgemm/crtgemm.h"
#include "support/View.h"

namespace crt {

/// Lets a crt_converted_matrix pass for a dense one, at an address where there is no memory. Views
/// of it can be cut and transposed like any other, and the address then says which entries they
/// hold.
class Converter {
public:
  /// `name` is for messages. Matrices in different slots do not overlap.
  Converter(const char *name, const crt_converted_matrix &matrix, uint64_t slot);

  crt_matrix describe() const;

  /// `run` is one row of such a view.
  void get(const View &run, uint64_t *limbs) const;
  void set(const View &run, const uint64_t *limbs) const;

private:
  template <typename Limb, typename Callback>
  void convert(const View &run, Limb *limbs, Callback callback) const;

  const char *name;
  crt_converted_matrix matrix;
  abi::Address base;
};

} // namespace crt

#endif // CRTGEMM_RUNTIME_SUPPORT_CONVERTER_H
