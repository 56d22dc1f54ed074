#include "transport/scoring/hit_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "core/io/words.hpp"

namespace tercet::transport {
namespace {

/// Whether `given` is a name in the results, or that of which it is a namesake or a reflection.
bool covers(std::string_view given, std::string_view name) {
  if (!name.starts_with(given)) return false;
  name.remove_prefix(given.size());
  if (name.starts_with("_refl")) name.remove_prefix(5);
  return name.empty() || (name.size() > 1 && name[0] == '#' &&
                          name.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

void check_known(std::string_view option, std::string_view kind, std::string_view given,
                 const std::vector<std::string>& names) {
  if (std::ranges::any_of(names, [&](const auto& name) { return covers(given, name); })) return;
  throw InputError(fmt::format("{}: found '{}', expected the name of a {}, such as '{}'", option,
                               given, kind, nearest_word(given, names)));
}

/// The longest name that covers the material counts.
float birks_in(const std::string& material, const HitSettings& hits) {
  double constant = 0;
  for (const auto& [name, value] : hits.birks) {
    if (name.empty() || covers(name, material)) constant = value;
  }
  return static_cast<float>(constant);
}

}  // namespace

Recording recording_for(const HitSettings& hits, const Model& model, std::vector<bool> marked) {
  Recording recording{
      .roles = std::vector<Role>(model.labels.size()), .stories = hits.steps, .times = hits.times};
  std::vector<std::string> volumes;
  std::vector<std::string> materials;
  for (std::size_t i = 0; i < model.labels.size(); ++i) {
    const auto& [name, material] = model.labels[i];
    if (material == Label::unplaced) continue;
    volumes.push_back(name);
    for (const std::string& given : hits.sensitive) marked[i] = marked[i] || covers(given, name);
    if (!marked[i]) continue;
    materials.push_back(model.materials[material]);
    recording.roles[i] = {.watched = true, .birks = birks_in(materials.back(), hits)};
  }
  for (const std::string& given : hits.sensitive)
    check_known("sensitive", "placed volume", given, volumes);
  if (materials.empty()) {
    throw InputError(
        "hits: no placed volume has the auxiliary SensDet in the GDML file; name some with "
        "--sensitive");
  }
  for (const auto& [given, constant] : hits.birks) {
    if (!given.empty()) check_known("birks", "sensitive material", given, materials);
  }
  return recording;
}

void wall_off(const Recording& recording, Model& model) {
  if (!recording.stories) return;
  std::vector<bool> walled;
  walled.reserve(recording.roles.size());
  for (const Role& role : recording.roles) walled.push_back(role.watched);
  model.envelopes = choose_envelopes(model.geometry, model.physics, usual_hop_cost, walled);
}

}  // namespace tercet::transport
