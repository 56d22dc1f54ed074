// libFuzzer's entry point. TERCET_FUZZ_TARGET names the parser; without it, the names are listed.
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "fuzz/targets.hpp"

namespace {

tercet::fuzz::Target chosen_target() {
  const char* const name = std::getenv("TERCET_FUZZ_TARGET");
  for (const tercet::fuzz::Target& target : tercet::fuzz::targets()) {
    if (name == nullptr) std::cout << target.name << '\n' << std::flush;
    if (name != nullptr && target.name == name) return target;
  }
  if (name != nullptr) std::cerr << "There is no target " << name << '\n';
  std::_Exit(name == nullptr ? 0 : 2);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, std::size_t size) {
  static const tercet::fuzz::Target target = chosen_target();
  static const tercet::Scratch folder;
  std::ignore = target.accepts(folder, {data, data + size});
  return 0;
}
