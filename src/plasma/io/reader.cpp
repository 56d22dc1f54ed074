#include "plasma/io/reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/io/text.hpp"
#include "plasma/io/checks.hpp"
#include "plasma/io/defaults.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/loading.hpp"
#include "plasma/io/machine.hpp"

namespace tercet::plasma::io {
namespace {

std::string_view table_of(std::string_view name) { return name.substr(0, name.find('.')); }
std::string_view leaf_of(std::string_view name) { return name.substr(name.rfind('.') + 1); }

/// The same key in another table counts as nearer than any misspelling.
std::string_view nearest_key(std::string_view name) {
  return std::ranges::min_element(keys(), {},
                                  [&](const Key& key) {
                                    return std::pair(
                                        edit_distance(leaf_of(name), leaf_of(key.name)) > 0,
                                        edit_distance(name, key.name));
                                  })
      ->name;
}

std::string_view nearest_table(std::string_view name) {
  return table_of(std::ranges::min_element(keys(), {}, [&](const Key& key) {
                    return key.name == table_of(key.name) ? std::string_view::npos
                                                          : edit_distance(name, table_of(key.name));
                  })->name);
}

void refuse_unknown_names(const Entries& entries) {
  for (const auto& [name, entry] : entries.all()) {
    if (std::ranges::find(keys(), name, &Key::name) != keys().end()) continue;
    const std::string_view start = std::string_view(name).substr(0, 60);
    const bool is_table = entry.value.is_object() && table_of(name) == name;
    if (nearest_table(start) == name) {
      if (!is_table) entries.refuse(name, entry.value, "a table");
    } else if (is_table) {
      entries.refuse(name, fmt::format("unknown table; the nearest is [{}]", nearest_table(start)));
    } else {
      entries.refuse(name, fmt::format("unknown key; the nearest is {}", nearest_key(start)));
    }
  }
}

void refuse_if_unused(const Entries& entries, std::string_view name, Run run) {
  std::vector<std::string> users;
  for (const Run kind : {Run::zonal, Run::linear, Run::turbulence, Run::neoclassical}) {
    const auto is_used = [&](const Key& key) { return key.name == name && key.applies_to(kind); };
    if (std::ranges::none_of(keys(), is_used)) continue;
    if (kind == run) return;
    users.push_back(name_of(kind));
  }
  entries.refuse(name, fmt::format("found in a {} run, expected only in {} runs", name_of(run),
                                   fmt::join(users, " and ")));
}

/// --set overrides the file, even where it says the same thing by another key.
void drop_overridden(Entries& entries) {
  for (const Key& key : keys()) entries.give_way(key.name, key.replaced_by);
  for (const char* key : {"equilibrium.shape", "equilibrium.digest", "units.B0_T", "units.a_m"})
    entries.give_way(key, "equilibrium.file");
  for (const char* key :
       {"profiles.Te_over_Ti", "profiles.digest", "units.T_keV", "units.n_per_m3"})
    entries.give_way(key, "profiles.file");
  for (const auto& [one, other] : {std::pair("collisions.nu_star", "collisions.scale"),
                                   std::pair("heating.power", "heating.power_MW")}) {
    entries.give_way(one, other);
    entries.give_way(other, one);
  }
  entries.give_way("collisions.coulomb_logarithm", "collisions.nu_star");
}

Case given_values(const Entries& entries) {
  Case given;
  for (const Key& key : keys()) {
    const auto entry = entries.all().find(key.name);
    const bool is_replaced = !key.replaced_by.empty() && entries.has(key.replaced_by);
    if (entry == entries.all().end()) {
      if (is_replaced || (key.required_in & only(given.run)) == 0) continue;
      entries.refuse(key.name, "missing, expected " + key.expected);
    }
    if (is_replaced) {
      entries.refuse(
          key.name,
          fmt::format("found, expected only without {}, which gives it{}", key.replaced_by,
                      key.name.starts_with("profiles.R_")
                          ? "; keys such as profiles.Ti_gradient_scale change a measured gradient"
                          : ""));
    }
    if (!key.applies_to(given.run)) {
      refuse_if_unused(entries, key.name, given.run);
    } else if (!key.read(entry->second.value, given)) {
      entries.refuse(key.name, entry->second.value, key.expected);
    }
  }
  return given;
}

/// A default that follows from extreme values can fall outside its key's limits.
void check_defaults(const Case& given, const Entries& entries) {
  Case scratch;
  for (const Key& key : keys()) {
    const Json value = key.echo(given);
    if (key.applies_to(given.run) && !value.is_null() && !key.read(value, scratch)) {
      entries.refuse(key.name, value, key.expected);
    }
  }
}

}  // namespace

Case read_case(const std::filesystem::path& file, std::span<const std::string> settings) {
  Entries entries(file, settings);
  refuse_unknown_names(entries);
  drop_overridden(entries);
  Case given = given_values(entries);
  check_companions(entries);
  load_plasma(given, entries);
  fill_units(given, entries);
  fill_defaults(given, entries);
  check_plasma(given, entries);
  check_defaults(given, entries);
  check_numerics(given, entries);
  return given;
}

}  // namespace tercet::plasma::io
