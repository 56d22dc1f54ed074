// Each parser as a function of arbitrary bytes, for the fuzzer and for the tests that replay seeds.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scratch.hpp"

namespace tercet::fuzz {

struct Target {
  std::string_view name;  ///< also of its folder in `seeds`
  /// Writes the input into the folder, with any files that it needs, and reads it as a run would.
  void (*read)(const Scratch& folder, const std::string& input);
  int quick_mutations = 300;  ///< that fit in about a second

  /// False for an InputError. Any other exception is a fault, and passes through.
  [[nodiscard]] bool accepts(const Scratch& folder, const std::string& input) const;
};

/// Of the engines that are built.
std::vector<Target> targets();

std::vector<Target> text_targets();
std::vector<Target> md_targets();
std::vector<Target> plasma_targets();
std::vector<Target> transport_targets();

/// Reports a fault unless something that is true of every input `holds`.
inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

}  // namespace tercet::fuzz
