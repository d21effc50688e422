#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_HEADINGS_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_HEADINGS_H

#include "Read/Source.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace crt::cli {

/// Whether `line` has a field that is neither a number nor a faulty or missing one.
bool hasWord(std::string_view line);

/// Passes over the lines of words above a matrix with a note. Refuses one that could as well be a
/// faulty row, or that shows the first column to hold labels.
void skipHeadings(Source &source, std::span<const std::string_view> headings, int64_t columns);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_HEADINGS_H
