#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_SOURCE_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_SOURCE_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace crt::cli {

/// A file's bytes, and messages about places in them. A place is a view into the bytes, so lines
/// are counted only when there is something to say.
class Source {
public:
  Source(std::string name, std::string bytes) : name(std::move(name)), bytes(std::move(bytes)) {}

  /// Reads a whole file, or standard input for "-".
  static Source load(const std::string &path);

  const std::string &getName() const { return name; }
  std::string_view getBytes() const { return bytes; }
  const std::vector<std::string> &getNotes() const { return notes; }

  /// Drops byte-order marks, makes every line end in "\n", and turns typeset minus signs and en
  /// dashes into '-'. Refuses what is not text.
  void prepareAsText();

  int64_t findLine(std::string_view place) const;
  /// Records something that the user should know was done.
  void note(std::string_view place, const std::string &text);
  [[noreturn]] void fail(std::string_view place, const std::string &cause) const;
  [[noreturn]] void fail(const std::string &cause) const;

private:
  std::string name;
  std::string bytes;
  std::vector<std::string> notes;
};

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_SOURCE_H
