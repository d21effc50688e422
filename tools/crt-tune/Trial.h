#ifndef CRTGEMM_TOOLS_CRT_TUNE_TRIAL_H
#define CRTGEMM_TOOLS_CRT_TUNE_TRIAL_H

#include "abi/Abi.h"

#include <string>
#include <vector>

namespace crt::tune {

struct Candidate {
  std::string tiling;
  abi::Kernel kernel;
  abi::Code code;
  /// It, or a kernel that would inherit its tiling, spills registers. Only an incumbent may.
  bool spills = false;
};

/// The candidates for one key of the tuning table.
struct Trial {
  std::string op;
  int64_t limbs;
  /// 0 if the kernel serves any number.
  int64_t moduli;
  /// The classes that take the winner. The first is the one that is timed.
  std::vector<std::string> shapes;
  /// The first is the incumbent.
  std::vector<Candidate> candidates;
};

struct Manifest {
  std::string target;
  /// The text of the table that the incumbents came from.
  std::string table;
  std::vector<Trial> trials;
};

/// Opens a module of candidates, which stays loaded.
Manifest loadManifest(const std::string &path);

} // namespace crt::tune

#endif // CRTGEMM_TOOLS_CRT_TUNE_TRIAL_H
