#include "crt-tune/Trial.h"

#include "crt-tune/Module.h"
#include "harness/SharedLibrary.h"
#include "support/Error.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace crt::tune {

Manifest loadManifest(const std::string &path) {
  // The loader would look for a bare name among the system's libraries.
  harness::SharedLibrary library(std::filesystem::absolute(path));
  const Module &module = *library.find<const Module>("crt_candidates");
  auto fields = nlohmann::json::parse(module.manifest);
  requireArgument(fields.at("version") == abi::kVersion, path, " has ABI version ",
                  fields.at("version"), ", but crt-tune has ", abi::kVersion);

  Manifest manifest{fields.at("target"), fields.at("table")};
  for (const nlohmann::json &described : fields.at("trials")) {
    Trial trial{described.at("op"), described.at("limbs"), described.at("moduli"),
                described.at("shapes")};
    for (const nlohmann::json &candidate : described.at("candidates")) {
      size_t index = candidate.at("kernel");
      trial.candidates.push_back({candidate.at("tiling"), module.kernels[index], module.code[index],
                                  candidate.at("spills")});
    }
    manifest.trials.push_back(std::move(trial));
  }
  return manifest;
}

} // namespace crt::tune
