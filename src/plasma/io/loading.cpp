#include "plasma/io/loading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "plasma/equilibrium/eqdsk.hpp"
#include "plasma/equilibrium/measured.hpp"
#include "plasma/equilibrium/miller.hpp"
#include "plasma/io/keys.hpp"

namespace tercet::plasma::io {
namespace {

/// A pedestal would make the fit follow the noise in the core, so data beyond this count only if
/// the domain needs them.
constexpr double core_edge = 0.9;

/// Gives an InputError the place of `key`.
template <class Work>
auto blaming(const Entries& entries, std::string_view key, Work work,
             const std::string& prefix = "") {
  try {
    return work();
  } catch (const InputError& error) {
    entries.refuse(key, prefix + error.what());
  }
}

void set_digest(const Entries& entries, std::string_view key, Case::File& file,
                const std::string& digest) {
  if (entries.has(key) && file.digest != digest)
    entries.refuse(key, file.digest, fmt::format("\"{}\", which the file has now", digest));
  file.digest = digest;
}

/// The keys that are given decide, unless `equilibrium.shape` does.
void choose_shape(Case::Equilibrium& equilibrium, const Entries& entries) {
  const auto* const miller =
      std::ranges::find_if(miller_keys, [&](const char* key) { return entries.has(key); });
  const bool has_file = entries.has("equilibrium.file");
  if (!entries.has("equilibrium.shape")) {
    if (miller != miller_keys.end()) equilibrium.shape = Shape::miller;
    if (has_file) equilibrium.shape = Shape::eqdsk;
  }
  if (has_file != (equilibrium.shape == Shape::eqdsk))
    entries.refuse("equilibrium.shape",
                   R"(expected "eqdsk" with equilibrium.file, and only with it)");
  if (miller != miller_keys.end() && equilibrium.shape != Shape::miller)
    entries.refuse(*miller, R"(found, expected only with equilibrium.shape = "miller")");
}

void load_eqdsk(Case::Equilibrium& equilibrium, const Entries& entries) {
  constexpr const char* key = "equilibrium.file";
  const std::string& path = equilibrium.file.path = entries.path(key).string();
  const EqdskFile file = blaming(entries, key, [&] { return read_eqdsk(path); });
  set_digest(entries, "equilibrium.digest", equilibrium.file, file.digest);
  equilibrium.surfaces = std::make_shared<FluxSurfaces>(blaming(
      entries, key, [&] { return eqdsk_surfaces(file, equilibrium.ion_drift); },
      printable(path) + ": "));
  const Provenance& facts = *equilibrium.surfaces->provenance();
  equilibrium.aspect = facts.minor_radius / facts.major_radius;
}

void load_profiles(Case& given, const Entries& entries) {
  constexpr const char* key = "profiles.file";
  Case::Profiles& profiles = given.profiles;
  profiles.file.path = entries.path(key).string();
  profiles.measured = std::make_shared<MeasuredProfiles>(blaming(entries, key, [&] {
    return MeasuredProfiles(given, std::max(core_edge, given.domain.r.high));
  }));
  const MeasuredProfiles& measured = *profiles.measured;
  set_digest(entries, "profiles.digest", profiles.file, measured.digest());
  const auto gradient = [&](const Profile& profile) {
    return -profile.log_slope(0.5) / given.equilibrium.aspect;
  };
  profiles.temperature_gradient = gradient(Profile::temperature(given));
  profiles.density_gradient = gradient(Profile::density(given));
  profiles.electron_temperature_gradient = gradient(Profile::electron_temperature(given));
  if (entries.has("profiles.Te_over_Ti")) return;
  profiles.te_over_ti = rounded(measured.at_middle(Quantity::electron_temperature) /
                                measured.at_middle(Quantity::temperature));
}

}  // namespace

void load_plasma(Case& given, const Entries& entries) {
  Case::Equilibrium& equilibrium = given.equilibrium;
  choose_shape(equilibrium, entries);
  if (equilibrium.shape == Shape::eqdsk) load_eqdsk(equilibrium, entries);
  if (equilibrium.shape == Shape::miller) {
    equilibrium.surfaces = std::make_shared<FluxSurfaces>(
        blaming(entries, "equilibrium", [&] { return miller_surfaces(equilibrium); }));
  }
  if (entries.has("profiles.file")) load_profiles(given, entries);
}

}  // namespace tercet::plasma::io
