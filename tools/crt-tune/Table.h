#ifndef CRTGEMM_TOOLS_CRT_TUNE_TABLE_H
#define CRTGEMM_TOOLS_CRT_TUNE_TABLE_H

#include "crt-tune/Trial.h"

namespace crt::tune {

struct Choice {
  const Trial *trial;
  std::string tiling;
};

/// The text of `table`, with the choices in place of the target's own rows for their ops.
std::string updateTable(const std::string &table, const std::string &target,
                        const std::string &card, const std::vector<Choice> &choices);

} // namespace crt::tune

#endif // CRTGEMM_TOOLS_CRT_TUNE_TABLE_H
