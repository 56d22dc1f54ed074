#include "fuzz/targets.hpp"

#include "core/errors.hpp"

namespace tercet::fuzz {

bool Target::accepts(const Scratch& folder, const std::string& input) const {
  try {
    read(folder, input);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<Target> targets() {
  std::vector<Target> all;
  const auto add = [&](const std::vector<Target>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  add(text_targets());
  if constexpr (TERCET_WITH_MD != 0) add(md_targets());
  if constexpr (TERCET_WITH_PLASMA != 0) add(plasma_targets());
  if constexpr (TERCET_WITH_TRANSPORT != 0) add(transport_targets());
  return all;
}

}  // namespace tercet::fuzz
