#ifndef CRTGEMM_TOOLS_CRT_GEMM_READ_MATRIXMARKETREADER_H
#define CRTGEMM_TOOLS_CRT_GEMM_READ_MATRIXMARKETREADER_H

#include "Read/TextEntries.h"

namespace crt::cli {

bool isMatrixMarketBanner(std::string_view line);

/// `text` is the part of the source from the banner on.
TextEntries readMatrixMarket(const Source &source, std::string_view text);

} // namespace crt::cli

#endif // CRTGEMM_TOOLS_CRT_GEMM_READ_MATRIXMARKETREADER_H
