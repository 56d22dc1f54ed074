#include "cli/python.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "core/io/installation.hpp"

namespace tercet::cli {
namespace {

namespace fs = std::filesystem;

bool can_run(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return can_run(name) ? std::optional<fs::path>(name) : std::nullopt;
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (!folder.empty() && can_run(fs::path(folder) / name)) return fs::path(folder) / name;
  }
  return std::nullopt;
}

fs::path find_python() {
  if (const char* named = std::getenv("TERCET_PYTHON"); named != nullptr && *named != '\0') {
    if (const auto found = find_program(named)) return *found;
    throw std::runtime_error(fmt::format("TERCET_PYTHON is '{}', which cannot be run", named));
  }
  for (const std::string& name : {(installation_root() / "bin/python3").string(),
                                  std::string(TERCET_BUILD_PYTHON), std::string("python3")}) {
    if (const auto found = find_program(name)) return *found;
  }
  throw std::runtime_error(
      "no Python was found; set TERCET_PYTHON to one with numpy, h5py and matplotlib");
}

void become_python(const fs::path& python, const std::string& code,
                   const std::vector<std::string>& arguments) {
  // In place of the working folder, whose files are not to be imported. Pip's copy is found anyway.
  std::vector<std::string> words{python, "-B", "-c",
                                 "import sys\n"
                                 "sys.path[:] = [sys.argv.pop(1), *filter(None, sys.path)]\n" +
                                     code,
                                 installation_root() / "lib/python"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execv(python.c_str(), pointers.data());
}

}  // namespace tercet::cli
