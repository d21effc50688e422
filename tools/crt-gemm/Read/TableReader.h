#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_TABLEREADER_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_TABLEREADER_H

#include "Read/TextEntries.h"

namespace crt::cli {

/// Reads one row a line, with blanks, commas or semicolons between the entries. `text` is the part
/// of the source from the first row on.
TextEntries readTable(const Source &source, std::string_view text);

/// Refuses a comment such as "#Error,4" that could as well be a row of the table.
void checkComments(const Source &source, int64_t columns);

/// A line such as ",," is a spreadsheet's blank line, but also pandas' row of missing values. It is
/// skipped, with a note.
void noteEmptyRows(Source &source);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_TABLEREADER_H
