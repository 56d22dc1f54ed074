// DLPOLY.Z: takes DL_POLY's arguments, and becomes `tercet md` in the working directory.
// It uses none of our libraries, so that a copy of it works too if `tercet` is on the PATH.
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cli/exit_status.hpp"

namespace tercet::cli {
namespace {

/// Follows "Usage:" and the name that the program was called by, which dlpoly-py looks for.
constexpr const char* usage =
    "[-h] [-V] [[-c] CONTROL] [-o OUTPUT|SCREEN] [--name=value]...\n"
    "Runs `tercet md` in the working directory. This is Tercet, not DL_POLY.\n"
    "  -c, --control FILE   in place of CONTROL\n"
    "  -o, --output FILE    in place of OUTPUT; SCREEN is standard output\n"
    "  -V, --version\n"
    "  --name=value         an option of `tercet md`, such as --device=cpu\n";

/// dlpoly-py can pass a flag and its value as one word.
std::vector<std::string> words_of(int argc, char** argv) {
  std::vector<std::string> words;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    const std::size_t blank = word.find(' ');
    if (word.starts_with('-') && blank < word.find('=')) {
      words.push_back(word.substr(0, blank));
      words.push_back(word.substr(blank + 1));
    } else {
      words.push_back(word);
    }
  }
  return words;
}

std::vector<std::string> md_command(const std::vector<std::string>& words) {
  std::vector<std::string> command{"tercet", "md"};
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool control = word == "-c" || word == "--control";
    if (control || word == "-o" || word == "--output") {
      if (++i == words.size()) throw std::invalid_argument(word + " needs a file name");
      command.push_back((control ? "--control=" : "--output=") + words[i]);
    } else if (!word.starts_with('-')) {
      command.push_back("--control=" + word);
    } else if (word.starts_with("--") && word.find('=') != std::string::npos) {
      command.push_back(word);
    } else {
      throw std::invalid_argument(word + " is not supported; see -h");
    }
  }
  return command;
}

/// Returns only if there is no `tercet` to run.
void become(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const auto beside = std::filesystem::read_symlink("/proc/self/exe").replace_filename("tercet");
  execv(beside.c_str(), arguments.data());
  execvp("tercet", arguments.data());
}

int run(const char* program, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (word == "-h" || word == "--help") {
      std::printf("Usage: %s %s", program, usage);
      return 0;
    }
    if (word == "-V" || word == "--version") {
      std::puts("tercet " TERCET_VERSION);
      return 0;
    }
  }
  become(md_command(words));
  throw std::runtime_error("cannot run tercet, beside this program or on the PATH");
}

}  // namespace
}  // namespace tercet::cli

int main(int argc, char** argv) {
  using namespace tercet::cli;
  try {
    return run(argv[0], words_of(argc, argv));
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return exit_bad_input;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return exit_failed;
  }
}
