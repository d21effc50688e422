#include "Read/MatrixFile.h"

#include "Read/NpyFile.h"
#include "Read/TextFile.h"
#include "Support/Npy.h"

namespace crt::cli {

std::unique_ptr<MatrixFile> MatrixFile::parse(Source source) {
  if (source.getBytes().starts_with(kNpyMagic))
    return std::make_unique<NpyFile>(std::move(source));
  return std::make_unique<TextFile>(std::move(source));
}

std::string MatrixFile::describeFraction(const std::string &entry) {
  return entry + " is not an integer, which --type int needs";
}

std::string MatrixFile::describeRounding(const std::string &entry) {
  return "this product is in floating point, which would round the integer " + entry +
         "; choose with --type int, f64 or dd";
}

} // namespace crt::cli
