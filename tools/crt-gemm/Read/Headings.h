#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_HEADINGS_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_HEADINGS_H

#include "Read/TextEntries.h"

#include <span>
#include <string_view>

namespace crt::cli {

/// Whether `line` has a field that is neither a number nor a faulty or missing one.
bool hasWord(std::string_view line);

/// Passes over the lines of words above a matrix with a note. Refuses one that could as well be a
/// faulty row, that scales the matrix, or that shows the first column to hold labels.
void skipHeadings(Source &source, std::span<const std::string_view> headings,
                  const TextEntries &entries);

/// pandas heads unnamed columns "0,1,2", which cannot be told from a row. It is kept, with a note.
void noteColumnNumbers(Source &source, std::string_view firstRow);

/// Refuses a file in which every line with content has a word.
[[noreturn]] void failOnWords(const Source &source, std::span<const std::string_view> lines);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_HEADINGS_H
