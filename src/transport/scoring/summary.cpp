#include "transport/scoring/summary.hpp"

#include <stdexcept>

#include "core/io/summary.hpp"
#include "core/io/text.hpp"
#include "core/io/whole_file.hpp"

namespace tercet::transport {
namespace {

using tercet::json_of;

Json json_of(const Estimate& estimate) {
  return {{"mean", estimate.mean}, {"error", estimate.error}};
}

Json json_of(const std::vector<NamedEstimate>& estimates) {
  // The names are distinct already, and inserting them one by one would take quadratic time.
  Json::object_t all;
  for (const auto& [name, value] : estimates) all.Container::emplace_back(name, json_of(value));
  return all;
}

Json json_of(const std::vector<Kills>& kills) {
  Json all = Json::array();
  for (const auto& [volume, fault, count, energy, example] : kills) {
    all.push_back({{"reason", name_of(fault)},
                   {"volume", volume},
                   {"count", count},
                   {"energy", energy},
                   {"example",
                    {{"event", example.event},
                     {"particle", name_of(example.particle)},
                     {"energy", example.energy},
                     {"position", json_of(example.position)},
                     {"direction", json_of(example.direction)}}}});
  }
  return all;
}

Json field_map(const RunRecord& record, const Settings& settings) {
  if (record.field_map.empty()) return nullptr;
  const FieldMap& map = settings.maps->maps.front();
  const bool cartesian = map.kind == GridKind::cartesian;
  const auto axes = [&](auto v) { return cartesian ? json_of(v) : Json{v.x, v.z}; };
  return {{"file", std::filesystem::absolute(record.field_map).string()},
          {"grid", cartesian ? "x-y-z" : "r-z"},
          {"points", axes(map.size)},
          {"low", axes(map.extent.low)},
          {"high", axes(map.extent.high)}};
}

Json json_of(const PrimaryCensus::Count& count) {
  return {{"count", count.particles}, {"energy", count.energy}};
}

Json json_of(const std::map<int32_t, PrimaryCensus::Count>& counts) {
  Json::object_t all;
  for (const auto& [pdg, count] : counts)
    all.Container::emplace_back(std::to_string(pdg), json_of(count));
  return all;
}

Json json_of(const PrimaryCensus& census) {
  return {{"mean_energy", census.mean_energy},
          {"followed", json_of(census.followed)},
          {"other_particles", json_of(census.others)},
          {"outside_world", json_of(census.outside_world)},
          {"beyond_tables", json_of(census.beyond_tables)}};
}

Json hit_inputs(const HitRecord& hits) {
  const HitSettings& settings = hits.settings;
  Json birks = Json::object();
  for (const auto& [material, constant] : settings.birks)
    birks[material.empty() ? "*" : material] = constant;
  return {{"hits", settings.kind()},
          {"hits_format", hits.format},
          {"sensitive", settings.sensitive},
          {"time_bins", {settings.times.bins, settings.times.width}},
          {"birks", birks}};
}

Json inputs(const RunRecord& record, const Settings& settings) {
  const Gun& gun = settings.gun;
  const DepthAxis depth = settings.depth.value_or(DepthAxis{});
  Json all{{"geometry", std::filesystem::absolute(record.geometry).string()},
           {"particle", name_of(gun.particle)},
           {"energy", gun.energy},
           {"position", json_of(gun.position)},
           {"direction", gun.direction ? json_of(normalized(*gun.direction)) : Json("isotropic")},
           {"field", json_of(settings.field)},
           {"field_map", field_map(record, settings)},
           {"cut", record.cut},
           {"events", settings.events},
           {"seed", settings.seed},
           {"depth", {depth.bins, depth.low, depth.high}},
           {"max_substeps", settings.max_substeps},
           {"woodcock", settings.woodcock ? "auto" : "off"},
           {"track_order", name_of(settings.track_order)},
           {"queue_size", settings.queue_size}};
  if (!record.primaries.empty()) {
    all["primaries"] = std::filesystem::absolute(record.primaries).string();
    all["depth_from"] = {{"position", all["position"]}, {"direction", all["direction"]}};
    for (const char* key : {"particle", "energy", "position", "direction"}) all[key] = nullptr;
  }
  if (record.hits) all.update(hit_inputs(*record.hits));
  return all;
}

Json woodcock_volumes(const Model& model, const Settings& settings) {
  Json names = Json::array();
  if (!settings.woodcock) return names;
  for (const uint32_t label : model.envelopes.labels) names.push_back(model.labels[label].name);
  return names;
}

std::string digest_of(const FieldMap& map) {
  constexpr std::size_t piece = 1U << 16U;
  std::string text;
  for (const FieldPoint& point : map.points) {
    text.append(reinterpret_cast<const char*>(&point.tesla), sizeof point.tesla);
    if (text.size() > piece) text = digest(text);
  }
  return digest(text);
}

}  // namespace

Json physics_of(const Model& model, const RunRecord& record, const Settings& settings) {
  Json physics = inputs(record, settings);
  for (const char* key : {"events", "track_order", "queue_size"}) physics.erase(key);
  physics["geometry"] = {{"contents", record.geometry_digest}};
  if (!record.field_map.empty()) {
    physics["field_map"].erase("file");
    physics["field_map"]["contents"] = digest_of(settings.maps->maps.front());
  }
  if (!record.primaries.empty()) physics["primaries"] = "a file";
  if (record.hits) physics["sensitive"] = record.hits->volumes;
  physics["geant4_version"] = model.geant4_version;
  return physics;
}

void write_summary(const std::filesystem::path& file, const Model& model, const RunRecord& record,
                   const Results& results) {
  const Effort& effort = results.effort;
  const auto steps = static_cast<double>(effort.charged_steps + effort.photon_steps);
  Json deposit = json_of(results.deposit);
  deposit["rms"] = results.deposit_rms;
  Json summary{
      {"geant4_version", model.geant4_version},
      {"units", {{"energy", "MeV"}, {"length", "mm"}, {"field", "T"}, {"time", "s"}}},
      {"inputs", inputs(record, results.settings)},
      {"device", json_of(record.device)},
      {"timings",
       {{"setup", record.setup_seconds},
        {"transport", results.seconds},
        {"total", record.total_seconds}}},
      {"rate",
       {{"events_per_second", results.settings.events / results.seconds},
        {"steps_per_second", steps / results.seconds}}},
      {"warnings", model.warnings},
      {"events", results.settings.events},
      {"steps", {{"charged", effort.charged_steps}, {"photon", effort.photon_steps}}},
      {"woodcock_volumes", woodcock_volumes(model, results.settings)},
      {"deposit", deposit},
      {"escaped", json_of(results.escaped)},
      {"killed", json_of(results.killed)},
      {"killed_tracks", json_of(results.kills)},
      {"materials", json_of(results.materials)},
      {"volumes", json_of(results.volumes)},
  };
  if (results.primaries) summary["primaries"] = json_of(*results.primaries);
  if (const auto& hits = record.hits)
    summary["hits"] = {{"file", hits->file()}, {"count", hits->count}, {"volumes", hits->volumes}};
  write_text(file, json_text(summary_of("transport", summary, record.appendix)));
}

}  // namespace tercet::transport
