#include "Read/Source.h"

#include "Support/Error.h"
#include "Support/File.h"
#include "Support/Text.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace crt::cli {
namespace {

constexpr std::string_view kMinusSign = "\u2212", kEnDash = "\u2013";
static_assert(kMinusSign.size() == kEnDash.size());

} // namespace

Source Source::load(const std::string &path) {
  const bool isStandardInput = path == kStandardStream;
  const std::string name = isStandardInput ? "standard input" : path;
  const File file(isStandardInput ? stdin : std::fopen(path.c_str(), "rb"));
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0)
    failWithErrno(name, "open");

  std::string bytes;
  bytes.reserve(status.st_size);
  std::array<char, size_t{1} << 16> chunk;
  while (std::feof(file.get()) == 0) {
    const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get());
    if (std::ferror(file.get()) != 0)
      failWithErrno(name, "read");
    bytes.append(chunk.data(), count);
  }
  return {name, std::move(bytes)};
}

void Source::prepareAsText() {
  if (contains(bytes, '\0'))
    fail("this is UTF-16 or binary data; save the matrix as UTF-8 text or as .npy");

  std::string_view text = bytes;
  while (consume(text, "\uFEFF")) {
  }
  size_t size = 0;
  while (!text.empty()) {
    char c = text.front();
    size_t length = 1;
    if (c == '\r') {
      c = '\n';
      length = text.starts_with("\r\n") ? 2 : 1;
    } else if (text.starts_with(kMinusSign) || text.starts_with(kEnDash)) {
      c = '-';
      length = kMinusSign.size();
    }
    bytes[size++] = c;
    text.remove_prefix(length);
  }
  bytes.resize(size);
}

int64_t Source::findLine(std::string_view place) const {
  return 1 + std::count(getBytes().begin(), place.begin(), '\n');
}

void Source::note(std::string_view place, const std::string &text) {
  notes.push_back(concat(name, ':', findLine(place), ": note: ", text));
}

void Source::fail(std::string_view place, const std::string &cause) const {
  throw Error(concat(name, ':', findLine(place), ": ", cause));
}

void Source::fail(const std::string &cause) const { throw Error(concat(name, ": ", cause)); }

} // namespace crt::cli
