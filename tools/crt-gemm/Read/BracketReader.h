#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_BRACKETREADER_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_BRACKETREADER_H

#include "Read/TextEntries.h"

namespace crt::cli {

/// Reads fplll's `[[1 2] [3 4]]`, with or without commas and the outer brackets. `text` is the part
/// of the source from the first bracket on.
TextEntries readBrackets(const Source &source, std::string_view text);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_BRACKETREADER_H
