#include "Read/BracketReader.h"

#include "Read/Lines.h"
#include "Read/SplitNumbers.h"

#include <algorithm>

namespace crt::cli {
namespace {

constexpr bool isPunctuation(char c) { return c == '[' || c == ']' || c == ','; }

class BracketReader {
public:
  BracketReader(const Source &source, std::string_view text)
      : source(source), lines(text), token(text.substr(0, 0)) {
    advance();
  }

  TextEntries read() {
    const std::string_view opening = token;
    expect("[");
    if (token == "[") {
      readEnclosedRows();
    } else if (!accept("]")) {
      readBareRow(opening);
      for (accept(","); token == "["; accept(",")) {
        const std::string_view rowOpening = token;
        advance();
        readBareRow(rowOpening);
      }
    }
    if (!token.empty())
      source.fail(token, quote(token) + " comes after the end of the matrix");
    splitNumbers.check(source);
    return std::move(entries);
  }

private:
  /// Moves to the next bracket, comma or value. At the end, `token` is empty and stays in place.
  void advance() {
    if (line.empty())
      line = trim(lines.nextContent().value_or(token.substr(0, 0)));
    const std::string_view value(line.begin(), std::ranges::find_if(line, [](char c) {
                                   return isBlank(c) || isPunctuation(c);
                                 }));
    token = value.empty() ? line.substr(0, 1) : value;
    line = trim(line.substr(token.size()));
  }

  bool accept(std::string_view punctuation) {
    if (token != punctuation)
      return false;
    advance();
    return true;
  }

  void expect(std::string_view punctuation) {
    if (token.empty())
      source.fail(token, "the file ends before its closing ']'; it may be truncated");
    if (!accept(punctuation))
      source.fail(token, concat("expected ", quote(punctuation), ", but found ", quote(token)));
  }

  /// Reads the rest of a row after its opening bracket, and returns its closing bracket.
  std::string_view readRow(std::string_view opening) {
    int64_t values = 0;
    int64_t commas = 0;
    while (!token.empty() && !isPunctuation(token.front())) {
      if (commas != 0 && commas != values)
        failOnMixedSeparators();
      entries.addValue(source, token);
      ++values;
      advance();
      commas += accept(",") ? 1 : 0;
    }
    const std::string_view closing = token;
    expect("]");
    entries.endRow(source, opening);
    splitNumbers.addRow(std::span(entries.values).last(values));
    return closing;
  }

  [[noreturn]] void failOnMixedSeparators() const {
    source.fail(token, "this row has both blanks and commas between its entries, so a comma may be "
                       "part of a number; write decimal points");
  }

  void readEnclosedRows() {
    while (token == "[") {
      const std::string_view opening = token;
      advance();
      readRow(opening);
      accept(",");
    }
    expect("]");
  }

  /// Inside a single pair of brackets, MATLAB starts a row on each line and NumPy does not.
  void readBareRow(std::string_view opening) {
    if (contains({opening.begin(), readRow(opening).end()}, '\n'))
      source.fail(opening, "these lines may be one row or several; write [[1 2] [3 4]]");
  }

  const Source &source;
  Lines lines;
  std::string_view line;
  std::string_view token;
  TextEntries entries;
  SplitNumbers splitNumbers;
};

} // namespace

TextEntries readBrackets(const Source &source, std::string_view text) {
  return BracketReader(source, text).read();
}

} // namespace crt::cli
