#include "plasma/io/origin.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/io/checkpoints.hpp"
#include "core/io/text.hpp"
#include "plasma/grid.hpp"
#include "plasma/io/file_names.hpp"
#include "plasma/io/keys.hpp"

namespace tercet::plasma::io {
namespace {

namespace fs = std::filesystem;

fs::path checkpoint_at(const fs::path& place) {
  std::error_code ignored;
  if (place.empty() || !fs::exists(place, ignored)) {
    throw InputError(fmt::format(
        "found '{}', which does not exist; expected a run's folder or its checkpoint.h5",
        place.string()));
  }
  if (!fs::is_directory(place, ignored)) return place;
  fs::path file = place / Checkpoints::file_name;
  if (fs::exists(file, ignored)) return file;
  if (fs::exists(place / scan_name, ignored)) {
    throw InputError(fmt::format(
        "{} holds a scan; expected the folder of one point in {}, of a scan that was run with "
        "--keep-checkpoints",
        place.string(), (place / points_name).string()));
  }
  throw InputError(fmt::format(
      "{} has no {}. A run leaves one when it ends or is stopped, unless it blows up or has "
      "--checkpoint-every never, and a point of a scan only with --keep-checkpoints; run it again "
      "so",
      place.string(), Checkpoints::file_name));
}

Json physics_of(const CheckpointReader& reader) {
  return reader.note("run").value("physics", Json::object());
}

/// As far as the checkpoint's record gives it, without opening any other file.
Case case_in(const CheckpointReader& reader) {
  const Json header = reader.note("run");
  if (header.value("engine", Json()) != "plasma") reader.refuse("it is not of a plasma run");
  const Json physics = physics_of(reader);
  Case given;
  for (const Key& key : keys()) {
    std::string path = fmt::format("/{}", key.name);
    std::ranges::replace(path, '.', '/');
    const Json::json_pointer pointer(path);
    if (key.applies_to(given.run) && physics.contains(pointer)) key.read(physics[pointer], given);
  }
  if (reader.has("size")) {
    reader.read("size", 0, std::span(&given.equilibrium.inverse_rho_star, 1));
    reader.read("size", 1, std::span(&given.equilibrium.aspect, 1));
  }
  std::uint64_t task = 0;
  reader.read("task", 0, std::span(&task, 1));
  if (task < given.domain.modes.size()) given.domain.wedge = given.domain.modes[task];
  const Case::Points& grid = given.grid;
  const std::size_t cells = size_of(given.has_kinetic_electrons() ? 2 : 1, grid.mu, grid.theta,
                                    grid.r, grid.v, grid.alpha);
  if (cells == 0 || reader.size("delta_f") != cells || !(given.domain.v_max > 0) ||
      !(given.equilibrium.aspect > 0))
    reader.refuse("it is damaged: 'delta_f' does not match its record of the grid");
  return given;
}

/// A linear case's simulation has the wedge of its mode.
Case simulated(Case given) {
  if (!given.domain.modes.empty()) given.domain.wedge = given.domain.modes.front();
  return given;
}

}  // namespace

Origin::Origin(const fs::path& place, const comm::Group& ranks) {
  try {
    reader_ = std::make_unique<CheckpointReader>(checkpoint_at(place), ranks);
    earlier_ = case_in(*reader_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--start-from: {}", error.what()));
  }
}

void Origin::refuse(std::string_view why) const {
  throw InputError(fmt::format("--start-from: cannot use {}: {}", reader_->file().string(), why));
}

void Origin::require_fit(const Case& given) const {
  if (given.run == Run::zonal || earlier_.run == Run::zonal)
    refuse("a zonal run follows the wave of start.k_r, between walls that no other run has");
  if ((given.run == Run::linear) != (earlier_.run == Run::linear)) {
    refuse(
        fmt::format("it is of a {} run and this is a {} run, but a linear run has only one "
                    "mode, of arbitrary size",
                    name_of(earlier_.run), name_of(given.run)));
  }
  if (given.run == Run::linear && given.domain.modes != std::vector{earlier_.domain.wedge}) {
    refuse(fmt::format("it holds only n = {}, and domain.n is {}", earlier_.domain.wedge,
                       Json(given.domain.modes).dump()));
  }
  if (given.profiles.maxwellian != earlier_.profiles.maxwellian)
    refuse("profiles.maxwellian differs, so its delta f is measured from another distribution");
  if (given.field.zonal_flows && !earlier_.field.zonal_flows)
    refuse("it has field.zonal_flows = false, so nothing has kept its surfaces from charging up");
  if (shared_radii(earlier_, given).width() < given.domain.r.width() / 4) {
    refuse(fmt::format("its domain.r = [{:g}, {:g}] covers under a quarter of [{:g}, {:g}]",
                       earlier_.domain.r.low, earlier_.domain.r.high, given.domain.r.low,
                       given.domain.r.high));
  }
}

Earlier Origin::for_case(const Case& given) const {
  require_fit(given);
  const Json before = physics_of(*reader_);
  const Json now = echo_of(given);
  const auto is_same = [&](const char* path) {
    const Json::json_pointer pointer(path);
    return before.value(pointer, Json()) == now.value(pointer, Json());
  };
  const bool is_alike =
      std::ranges::all_of(
          std::array{"/grid", "/domain/r", "/domain/v_max", "/equilibrium", "/electrons"},
          is_same) &&
      earlier_.domain.wedge == simulated(given).domain.wedge &&
      earlier_.equilibrium.inverse_rho_star == given.equilibrium.inverse_rho_star &&
      (!given.has_kinetic_electrons() || earlier_.profiles.te_over_ti == given.profiles.te_over_ti);
  return {*reader_, earlier_, is_alike};
}

Json Origin::identity() const {
  double time = 0;
  std::uint64_t steps = 0;
  reader_->read("time", 0, std::span(&time, 1));
  reader_->read("steps", 0, std::span(&steps, 1));
  return {{"file", fs::absolute(reader_->file()).lexically_normal().string()},
          {"run", name_of(earlier_.run)},
          {"time", time},
          {"steps", steps},
          {"physics_digest", digest(json_text(physics_of(*reader_)))}};
}

Json Origin::record(const Case& given) const {
  Json record = identity();
  record["interpolated"] = !for_case(given).is_alike;
  record["n"] = shared_harmonics(earlier_, simulated(given));
  record["seeded"] = needs_seed(earlier_, given);
  return record;
}

std::string Origin::describe(const Case& given) const {
  const Json facts = record(given);
  std::string text = fmt::format("starting from t = {:g} of {}, {}", facts["time"].get<double>(),
                                 reader_->file().string(),
                                 facts["interpolated"] == true ? "interpolated" : "copied exactly");
  const Range shared = shared_radii(earlier_, given);
  if (shared.width() < given.domain.r.width() - 1e-9)
    text += fmt::format(", for r/a = {:.3g} to {:.3g}", shared.low, shared.high);
  if (facts["seeded"] == false) return text;
  const Json& harmonics = facts["n"];
  return fmt::format("{}; it gives only {}, so the seed is added", text,
                     harmonics.size() == 1 ? "n = 0" : "multiples of n = " + harmonics[1].dump());
}

}  // namespace tercet::plasma::io
