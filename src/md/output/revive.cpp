#include "md/output/revive.hpp"

#include <fmt/format.h>

#include <fstream>

#include "core/errors.hpp"
#include "core/io/json_file.hpp"
#include "core/io/whole_file.hpp"
#include "md/output/json.hpp"
#include "md/output/names.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {
namespace {

constexpr std::string_view format_name = "tercet-revive";
constexpr int schema = 1;
/// In Å, since the edges along open directions change from run to run.
constexpr const char* anchors_key = "tether_anchors";

std::string ensemble_name(const Ensemble& ensemble) {
  return fmt::format("{} {} {}", name_of(ensemble.kind), name_of(ensemble.coupling),
                     name_of(ensemble.freedom));
}

Vec3d vector_from(const Json& json) {
  return {json.at(0).get<double>(), json.at(1).get<double>(), json.at(2).get<double>()};
}

/// DL_POLY's own is binary, and can be large.
bool is_ours(std::ifstream& file) {
  std::string start(256, ' ');
  file.read(start.data(), std::ssize(start));
  file.clear();
  file.seekg(0);
  return start.find(format_name) != std::string::npos;
}

Json state_of(const Ensemble& ensemble, const Frame& frame) {
  return {{"format", format_name},
          {"schema", schema},
          {"step", frame.step},
          {"time", frame.time},
          {"timestep", frame.timestep},
          {"ensemble", ensemble_name(ensemble)},
          {"bath",
           {{"friction", frame.bath.friction},
            {"friction_integral", frame.bath.friction_integral},
            {"strain_rate", json_of(frame.bath.strain_rate)}}}};
}

void restore_anchors(const Json& json, dlpoly::Job& job) {
  std::vector<Vec3d>& anchors = job.settings.start.tether_anchors;
  if (anchors.empty()) return;
  const std::size_t saved = json.contains(anchors_key) ? json[anchors_key].size() : 0;
  if (saved != anchors.size()) {
    job.warnings.push_back(fmt::format(
        "restart: {} has {} anchors for {} tethered atoms, so they are anchored where {} has them",
        job.files.revold.string(), saved, anchors.size(), job.files.config.string()));
    return;
  }
  const Mat3d inverse = inverted(job.system.configuration.cell);
  for (std::size_t k = 0; k < saved; ++k)
    anchors[k] = vector_from(json[anchors_key].at(k)) * inverse;
}

void restore(const Json& json, dlpoly::Job& job) {
  if (json.at("schema") != schema) {
    throw InputError(fmt::format("found schema {}, expected {}", json["schema"].dump(), schema));
  }
  Settings& settings = job.settings;
  if (json.at("step") != settings.start.step) {
    throw InputError(fmt::format(
        "found step {}, but {} is at step {}; copy REVCON and REVIVE from the same run, or use "
        "'restart noscale'",
        json["step"].dump(), job.files.config.string(), settings.start.step));
  }
  settings.start.time = json.at("time").get<double>();
  if (settings.variable_timestep) {
    settings.timestep = json.at("timestep").get<double>();
    if (settings.timestep <= 0) throw InputError("the timestep must be positive");
  }
  restore_anchors(json, job);
  const Json& bath = json.at("bath");
  const Json& rate = bath.at("strain_rate");
  settings.start.bath = {
      bath.at("friction").get<double>(),
      bath.at("friction_integral").get<double>(),
      {vector_from(rate.at(0)), vector_from(rate.at(1)), vector_from(rate.at(2))}};

  // They would act on, or add energy to, an ensemble that has no such variables.
  if (json.at("ensemble") != ensemble_name(settings.ensemble)) {
    settings.start.bath = {};
    job.warnings.emplace_back(
        "restart: the ensemble has changed, so the thermostat and barostat start from rest");
  }
}

}  // namespace

void write_revive(const std::filesystem::path& path, const Settings& settings, const Frame& frame) {
  Json json = state_of(settings.ensemble, frame);
  for (const Vec3d fraction : settings.start.tether_anchors) {
    json[anchors_key].push_back(tercet::json_of(fraction * frame.cell));
  }
  replace_text(path, json_text(json));
}

void read_revold(dlpoly::Job& job) {
  const std::filesystem::path path = (job.folder / job.files.revold).lexically_normal();
  std::ifstream file(path, std::ios::binary);
  const bool exists = file.is_open();
  if (exists) job.inputs.push_back(path);
  if (!exists || !is_ours(file)) {
    job.warnings.push_back(fmt::format(
        "restart: {} {}, so the run goes on from step {} of {} with the thermostat and barostat "
        "at rest{}",
        path.string(), exists ? "is not Tercet's (DL_POLY's is not read)" : "is missing",
        job.settings.start.step, job.files.config.string(),
        job.settings.start.tether_anchors.empty() ? "" : ", and the tethers anchored anew"));
    return;
  }
  try {
    restore(read_json(path), job);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: damaged: {}", path.string(), error.what()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace tercet::md::output
