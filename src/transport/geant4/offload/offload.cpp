#include "transport/geant4/offload/offload.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <G4EventManager.hh>
#include <G4LogicalVolume.hh>
#include <G4Material.hh>
#include <G4MultiFunctionalDetector.hh>
#include <G4MultiSensitiveDetector.hh>
#include <G4PSDoseDeposit.hh>
#include <G4PSEnergyDeposit.hh>
#include <G4RegionStore.hh>
#include <G4TransportationManager.hh>
#include <algorithm>
#include <set>
#include <utility>

#include "core/errors.hpp"
#include "transport/geant4/import_model.hpp"
#include "transport/geant4/offload/differences.hpp"

namespace tercet::transport {
namespace {

using Hits = OffloadOptions::Hits;

constexpr unsigned max_time_bins = 1'000'000;

void check(const OffloadOptions& options) {
  if (options.time_bins - 1 >= max_time_bins || !std::isnormal(options.time_bin_width) ||
      options.time_bin_width < 0) {
    throw InputError(fmt::format("found {} time bins of {} ns, expected 1 to {} of positive width",
                                 options.time_bins, options.time_bin_width, max_time_bins));
  }
  if (options.hits == Hits::steps && (options.birks || options.time_bins > 1))
    throw InputError("Birks' law and time bins apply to cell sums, and the hits are steps");
  if (!(options.field_tolerance > 0) || options.field_points - 8 > max_field_points - 8) {
    throw InputError(
        fmt::format("a field needs a positive tolerance, and 8 to {} points", max_field_points));
  }
  std::vector<std::string_view> known;
  for (const G4Region* region : *G4RegionStore::GetInstance())
    known.emplace_back(region->GetName());
  for (const std::string& name : options.regions) {
    if (std::ranges::find(known, name) != known.end()) continue;
    throw InputError(
        fmt::format("there is no region '{}'; the regions are {}", name, fmt::join(known, ", ")));
  }
}

bool has_stepping_action() {
  return G4EventManager::GetEventManager()->GetUserSteppingAction() != nullptr ||
         std::ranges::any_of(*G4RegionStore::GetInstance(), [](const G4Region* region) {
           return region->GetRegionalSteppingAction() != nullptr;
         });
}

bool stores_trajectories() {
  return G4EventManager::GetEventManager()->GetTrackingManager()->GetStoreTrajectory() != 0;
}

/// Cell sums keep no tracks to show them.
void add_user_actions(Differences& differences) {
  G4EventManager& manager = *G4EventManager::GetEventManager();
  for (const auto& [name, present] :
       {std::pair{"SteppingAction", has_stepping_action()},
        {"TrackingAction", manager.GetUserTrackingAction() != nullptr},
        {"StackingAction", manager.GetUserStackingAction() != nullptr},
        {"Trajectories", stores_trajectories()}}) {
    if (present) differences[name] = "with cell sums, it would miss the offloaded tracks";
  }
}

/// Adds a detector if it can be seen to need more of a step than its place and energy.
void add_detector(Differences& differences, G4VSensitiveDetector& detector) {
  bool needs_steps = detector.GetFilter() != nullptr;
  if (auto* several = dynamic_cast<G4MultiSensitiveDetector*>(&detector)) {
    for (int i = 0; std::cmp_less(i, several->GetSize()); ++i)
      add_detector(differences, *several->GetSD(i));
  }
  if (auto* scorers = dynamic_cast<G4MultiFunctionalDetector*>(&detector)) {
    for (int i = 0; i < scorers->GetNumberOfPrimitives(); ++i) {
      G4VPrimitiveScorer* scorer = scorers->GetPrimitive(i);
      needs_steps = needs_steps || scorer->GetFilter() != nullptr ||
                    (dynamic_cast<G4PSEnergyDeposit*>(scorer) == nullptr &&
                     dynamic_cast<G4PSDoseDeposit*>(scorer) == nullptr);
    }
  }
  if (needs_steps)
    differences[detector.GetName()] = "this detector has a filter or a scorer that needs steps";
}

}  // namespace

Offload::Offload(OffloadOptions chosen) : options(std::move(chosen)) {
  check(options);
  ImportedGeometry imported = import_geometry(*G4TransportationManager::GetTransportationManager()
                                                   ->GetNavigatorForTracking()
                                                   ->GetWorldVolume(),
                                              Obstacles::box);
  labels = imported.labels;
  placements = imported.placements;
  const std::vector<bool> ours = choose_volumes(imported.geometry);
  refuse_differences(ours);
  if (std::ranges::none_of(ours, std::identity{})) {
    notes.emplace_back("no volume is left to offload");
    return;
  }
  // Tables are needed only where tracks are followed.
  for (std::size_t label = 0; label < labels.size(); ++label) {
    if (!ours[label]) imported.labels[label].obstacle = "it stays with Geant4";
  }
  model = import_model(imported);
  assign_roles(ours);

  const ImportedFields fields = import_fields(model.geometry, labels, ours, options);
  notes.insert(notes.end(), fields.reports.begin(), fields.reports.end());
  warnings = fields.warnings;
  if (std::ranges::count(options.accept, "FieldChanges") == 0) witnesses_ = fields.witnesses;
  field_error = fields.largest_error;
  start_devices({.gun{.energy = 1e3}, .field = fields.uniform, .maps = fields.maps, .events = 1});
}

void Offload::check_fields() const {
  for (const FieldWitness& witness : witnesses_) {
    if (witness.holds()) continue;
    throw InputError(fmt::format(
        "the field in '{}' has changed since the run began, and offloaded tracks would not follow. "
        "Change it between runs, or accept the difference with TERCET_ACCEPT=FieldChanges",
        witness.volume->GetName().c_str()));
  }
}

/// By label, whether tracks in it are offloaded.
std::vector<bool> Offload::choose_volumes(const Geometry& geometry) {
  const bool limits = obeys_user_limits();
  std::map<const G4Field*, bool> followed{{nullptr, true}};
  const auto obstacle_in = [&](const LabelOrigin& label) -> std::string {
    if (!label.obstacle.empty()) return label.obstacle;
    if (limits && label.volume->GetUserLimits() != nullptr) return "it has G4UserLimits";
    const G4Field* field = field_in(*label.volume);
    if (!followed.contains(field))
      followed[field] = is_static_magnetic(*field, geometry.world_bounds());
    return followed[field] ? "" : "its field is not a constant magnetic one";
  };

  std::vector<bool> ours(labels.size());
  std::map<std::string, std::vector<std::string_view>> left;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const LabelOrigin& label = labels[i];
    if (!label.placed) continue;
    const std::string& region = label.volume->GetRegion()->GetName();
    if (!options.regions.empty() && std::ranges::count(options.regions, region) == 0) continue;
    const std::string obstacle = obstacle_in(label);
    ours[i] = obstacle.empty();
    if (!ours[i]) left[obstacle].emplace_back(label.volume->GetName());
  }
  for (const auto& [obstacle, names] : left) {
    notes.push_back(fmt::format(
        "Geant4 keeps the tracks in '{}'{}: {}", names[0],
        names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "", obstacle));
  }
  return ours;
}

void Offload::refuse_differences(const std::vector<bool>& ours) {
  std::set<const G4MaterialCutsCouple*> couples;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    if (ours[label]) couples.insert(labels[label].couple());
  }
  Differences differences = physics_differences(std::vector(couples.begin(), couples.end()));
  if (options.hits == Hits::cells) {
    add_user_actions(differences);
    for (std::size_t label = 0; label < labels.size(); ++label) {
      G4VSensitiveDetector* detector = labels[label].volume->GetSensitiveDetector();
      if (ours[label] && detector != nullptr) add_detector(differences, *detector);
    }
  }

  std::string list;
  std::vector<std::string_view> refused;
  for (const auto& [name, what] : differences) {
    if (std::ranges::count(options.accept, name) > 0) {
      notes.push_back(fmt::format("accepted {}: {}", name, what));
    } else {
      list += fmt::format("  {}: {}\n", name, what);
      refused.emplace_back(name);
    }
  }
  if (refused.empty()) return;
  throw InputError(
      fmt::format("offloaded tracks would not follow these settings:\n{}Change them, run with "
                  "TERCET_OFFLOAD=off, or accept the difference with TERCET_ACCEPT={}",
                  list, fmt::join(refused, ",")));
}

void Offload::assign_roles(const std::vector<bool>& ours) {
  recording = {.stories = options.hits == Hits::steps,
               .hands_back = true,
               .times{options.time_bins, options.time_bin_width},
               .most_records = options.hit_buffer};
  every_step = recording.stories && (has_stepping_action() || stores_trajectories());
  std::vector<bool> walled;
  for (std::size_t label = 0; label < labels.size(); ++label) {
    Role& role = recording.roles.emplace_back();
    role.foreign = !ours[label];
    if (ours[label]) {
      role.watched = every_step || labels[label].volume->GetSensitiveDetector() != nullptr;
      const double birks = labels[label].material->GetIonisation()->GetBirksConstant();
      role.birks = options.birks ? static_cast<float>(birks) : 0;
    }
    walled.push_back(role.foreign || (role.watched && recording.stories));
  }
  model.envelopes = choose_envelopes(model.geometry, model.physics, usual_hop_cost, walled);
}

void Offload::start_devices(const Settings& settings) {
  using Request = OffloadOptions::Device;
  cpu_settings = with_schedule(settings, {});
  const Device device =
      options.device == Request::cpu
          ? Device{}
          : choose_device(
                options.device == Request::gpu ? DeviceRequest::gpu : DeviceRequest::automatic, 1);
  if (!device.gpu) {
    notes.insert(notes.begin(), "e-, e+ and gamma are offloaded to each thread's own CPU" +
                                    (device.why_no_gpu.empty() ? "" : ", as " + device.why_no_gpu));
    return;
  }
  notes.insert(notes.begin(), "e-, e+ and gamma are offloaded to the " + device.gpu->name);
  gpu_settings_ = settings;
  gpu_settings_.queue_size =
      static_cast<uint32_t>(std::min(16384 * static_cast<std::size_t>(device.gpu->multiprocessors),
                                     device.gpu->free_bytes / 8 / Pipeline::bytes_per_slot));
  gpu_settings_ = with_schedule(gpu_settings_, device);
  loop_.emplace(model, gpu_settings_, device, recording);
}

}  // namespace tercet::transport
