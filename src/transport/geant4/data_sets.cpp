#include "transport/geant4/data_sets.hpp"

#include <fmt/format.h>

#include <G4EnvironmentUtils.hh>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "core/io/installation.hpp"

namespace tercet::transport {
namespace {

namespace fs = std::filesystem;

struct DataSet {
  const char* variable;
  const char* configured;  ///< where Geant4's build said that it would be
  const char* landmark;    ///< something inside it
};

constexpr std::array data_sets{
    DataSet{"G4LEDATA", TERCET_G4EMLOW_PATH, "brem_SB"},
    DataSet{"G4ENSDFSTATEDATA", TERCET_G4ENSDFSTATE_PATH, "ENSDFSTATE.dat"},
};

std::vector<const char*> variables_set;

void set_if_absent(const char* variable, const char* value) {
  if (std::getenv(variable) != nullptr) return;
  setenv(variable, value, 0);
  variables_set.push_back(variable);
}

fs::path find(const DataSet& set) {
  const auto holds_it = [&](const fs::path& folder) {
    std::error_code ignored;
    return fs::exists(folder / set.landmark, ignored);
  };
  if (std::getenv(set.variable) == nullptr) {
    const fs::path configured = set.configured;
    const std::string name = configured.filename();
    for (const fs::path& root :
         {installation_root() / "share/Geant4/data", configured.parent_path()}) {
      // conda-forge drops the "G4" from the folders' names.
      for (const fs::path& folder : {root / name, root / name.substr(2)}) {
        if (holds_it(folder)) set_if_absent(set.variable, folder.c_str());
      }
    }
  }
  const char* folder = G4FindDataDir(set.variable);
  if (folder != nullptr && holds_it(folder)) return folder;
  throw std::runtime_error(fmt::format("Geant4's data set {} was not found{}; set {} to its folder",
                                       fs::path(set.configured).filename().string(),
                                       folder != nullptr ? fmt::format(" in '{}'", folder) : "",
                                       set.variable));
}

}  // namespace

std::vector<fs::path> find_data_sets() {
  std::vector<fs::path> folders;
  folders.reserve(data_sets.size());
  for (const DataSet& set : data_sets) folders.push_back(find(set));
  // Geant4 insists on a folder for nuclear levels, though electromagnetic physics reads none.
  if (G4FindDataDir("G4LEVELGAMMADATA") == nullptr)
    set_if_absent("G4LEVELGAMMADATA", "/nonexistent");
  return folders;
}

void forget_data_sets() {
  for (const char* variable : variables_set) unsetenv(variable);
  variables_set.clear();
}

}  // namespace tercet::transport
