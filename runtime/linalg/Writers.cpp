#include "linalg/Writers.h"

namespace crt::linalg {

RoundingWriter::RoundingWriter(Call &call, const Matrix &matrix)
    : matrix(matrix), call(call), scratch(call, call.host) {
  for (int64_t part = 0; part < matrix.format.parts(); ++part)
    parts[part] = {scratch.take(matrix.shape(), Format::ofLimbs(countFramedLimbs(matrix.format))),
                   scratch.take(matrix.shape(), kFrameFormat)};
}

void RoundingWriter::setPart(int64_t row, int64_t column, int64_t part, Exact value) const {
  writeFramed(parts[part], row, column, value, matrix.format);
}

void RoundingWriter::finish() const {
  for (int64_t part = 0; part < matrix.format.parts(); ++part)
    roundAny(call.act(call.host), matrix.part(part), parts[part]);
}

void writeRounded(Call &call, const Matrix &matrix, double entryNanoseconds,
                  const std::function<Exact(int64_t row, int64_t column, int64_t part)> &compute) {
  RoundingWriter writer(call, matrix);
  int64_t parts = matrix.format.parts();
  call.host.threads.forEach(matrix.entries(), parts * entryNanoseconds, [&](int64_t index) {
    int64_t row = index / matrix.columns, column = index % matrix.columns;
    for (int64_t part = 0; part < parts; ++part)
      writer.setPart(row, column, part, compute(row, column, part));
  });
  writer.finish();
}

} // namespace crt::linalg
