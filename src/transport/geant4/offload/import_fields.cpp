#include "transport/geant4/offload/import_fields.hpp"

#include <fmt/format.h>

#include <G4FieldManager.hh>
#include <G4LogicalVolume.hh>
#include <G4MagneticField.hh>
#include <G4Region.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <algorithm>
#include <deque>

#include "core/random.hpp"

namespace tercet::transport {
namespace {

constexpr std::size_t most_parts = 4000;

Vec3d tesla_at(const G4Field& field, Vec3d position, double time = 0) {
  const std::array point{position.x, position.y, position.z, time};
  std::array<double, G4Field::MAX_NUMBER_OF_COMPONENTS> value{};
  field.GetFieldValue(point.data(), value.data());
  return (1 / CLHEP::tesla) * Vec3d{value[0], value[1], value[2]};
}

bool is_empty(const Bounds& box) { return box.low.x > box.high.x; }

/// Finds where the volumes of one field are.
class Territory {
 public:
  Territory(const Geometry& geometry, const std::vector<uint32_t>& map_of_label, uint32_t map)
      : navigator_(geometry.navigator(memory_)), within_(geometry.volume_count()) {
    const auto own = [&](uint32_t volume) {
      return map_of_label[navigator_.volumes[volume].label] == map;
    };
    for (uint32_t volume = 0; volume < within_.size(); ++volume) {
      for_daughters(volume, [&](const Placement& placed, const Bounds& box) {
        if (own(placed.volume)) {
          within_[volume].include(box);
        } else if (!is_empty(within_[placed.volume])) {
          within_[volume].include(within_[placed.volume].seen_from_outside(placed.frame));
        }
      });
    }
    if (own(navigator_.nodes[0].volume)) within_.back() = geometry.world_bounds();
  }

  [[nodiscard]] const Bounds& box() const { return within_.back(); }

  /// The parts of the outermost placements that lie in the box.
  [[nodiscard]] std::vector<Bounds> parts() const {
    std::vector<Bounds> found;
    std::deque<std::pair<uint32_t, Transform>> waiting{{navigator_.nodes[0].volume, {}}};
    for (std::size_t seen = 0; !waiting.empty() && seen < most_parts; waiting.pop_front()) {
      const Transform frame = waiting.front().second;
      for_daughters(waiting.front().first, [&](const Placement& placed, const Bounds& own) {
        const Bounds part = own.seen_from_outside(frame).common(box());
        if (largest_of(-part.size()) >= 0 || ++seen > most_parts) return;
        found.push_back(part);
        waiting.emplace_back(placed.volume, frame.then(placed.frame));
      });
    }
    return found;
  }

 private:
  /// `visit` also gets each daughter's box, in the mother's frame.
  template <class Visit>
  void for_daughters(uint32_t volume, Visit visit) const {
    const Volume& mother = navigator_.volumes[volume];
    for (const Branch& leaf :
         std::span(navigator_.branches + mother.tree.first, mother.tree.count)) {
      if (leaf.daughter == Branch::inner) continue;
      visit(navigator_.placements[mother.daughters.first + leaf.daughter],
            Bounds{leaf.low.as<double>(), leaf.high.as<double>()});
    }
  }

  HostMemory memory_;
  Navigator navigator_;
  std::vector<Bounds> within_;  ///< by volume: around those of its descendants that count
};

std::string report_on(const SampledField& sampled) {
  const auto [x, y, z] = sampled.map.size;
  const Vec3d at = sampled.worst_position;
  return fmt::format(
      "a field of up to {:.4g} T is on {} points; its largest error is {:.3g} T, at ({:.5g}, "
      "{:.5g}, {:.5g}) mm, and its rms error {:.3g} T",
      sampled.peak,
      sampled.map.kind == GridKind::cylindrical ? fmt::format("{} x {} r-z", x, z)
                                                : fmt::format("{} x {} x {}", x, y, z),
      sampled.largest_error, at.x, at.y, at.z, sampled.rms_error);
}

/// A uniform field of the user's own class may have a feature that no probe met.
void report(const G4Field& field, const SampledField& sampled, double tolerance,
            ImportedFields& imported) {
  if (sampled.uniform) {
    if (dynamic_cast<const G4UniformMagField*>(&field) != nullptr) return;
    (sampled.peak > 0 ? imported.reports : imported.warnings)
        .push_back(fmt::format("a field is {:.4g} T at all points tried, and is taken as uniform; "
                               "a small magnet needs a volume of its own to be found",
                               sampled.peak));
    return;
  }
  const bool poor = sampled.largest_error > 10 * tolerance * sampled.peak;
  (poor ? imported.warnings : imported.reports).push_back(report_on(sampled));
  imported.largest_error = std::max(imported.largest_error, sampled.largest_error);
}

FieldWitness witness_of(const G4LogicalVolume& volume, std::initializer_list<Vec3d> points,
                        double tolerance) {
  FieldWitness witness{&volume, {}, tolerance};
  const G4Field* field = field_in(volume);
  for (const Vec3d point : points)
    witness.seen.emplace_back(point, field != nullptr ? tesla_at(*field, point) : Vec3d{});
  return witness;
}

}  // namespace

bool FieldWitness::holds() const {
  const G4Field* field = field_in(*volume);
  if (field == nullptr)
    return std::ranges::all_of(seen, [&](const auto& at) { return norm(at.second) <= tolerance; });
  // A field that caches has to forget the last point that Geant4 asked for.
  tesla_at(*field, seen.back().first);
  return std::ranges::all_of(seen, [&](const auto& at) {
    return norm(tesla_at(*field, at.first) - at.second) <= tolerance;
  });
}

const G4Field* field_in(const G4LogicalVolume& volume) {
  const G4FieldManager* manager = volume.GetFieldManager();
  if (manager == nullptr) manager = volume.GetRegion()->GetFieldManager();
  if (manager == nullptr)
    manager = G4TransportationManager::GetTransportationManager()->GetFieldManager();
  return manager != nullptr ? manager->GetDetectorField() : nullptr;
}

bool is_static_magnetic(const G4Field& field, const Bounds& box) {
  if (field.DoesFieldChangeEnergy() || field.IsGravityActive()) return false;
  Random random(0, 0);
  for (int i = 0; i < 10'000; ++i) {
    const double scale = std::pow(100.0, -random.uniform());
    const auto along = [&](int axis) { return (random.uniform() - 0.5) * box.size()[axis]; };
    const Vec3d position = box.centre() + scale * Vec3d{along(0), along(1), along(2)};
    const double time = 0.01 * std::pow(1e12, random.uniform());
    if (norm(tesla_at(field, position, time) - tesla_at(field, position)) > 0) return false;
  }
  return true;
}

ImportedFields import_fields(const Geometry& geometry, std::span<const LabelOrigin> labels,
                             const std::vector<bool>& wanted, const OffloadOptions& options) {
  // The first map is no field. Volumes that are not wanted have that one too.
  std::vector<const G4Field*> sources{nullptr};
  auto fields = std::make_shared<Fields>();
  std::vector<const G4LogicalVolume*> holders{nullptr};  // a wanted volume for each
  for (std::size_t label = 0; label < labels.size(); ++label) {
    const G4Field* field = wanted[label] ? field_in(*labels[label].volume) : nullptr;
    if (wanted[label] && field == nullptr) holders[0] = labels[label].volume;
    const auto known = std::ranges::find(sources, field);
    fields->map_of_label.push_back(static_cast<uint32_t>(known - sources.begin()));
    if (known != sources.end()) continue;
    sources.push_back(field);
    holders.push_back(labels[label].volume);
  }

  ImportedFields imported;
  fields->maps.resize(1);
  if (holders[0] != nullptr)
    imported.witnesses.push_back(witness_of(*holders[0], {geometry.world_bounds().centre()}, 0));
  for (uint32_t map = 1; map < sources.size(); ++map) {
    const Territory territory(geometry, fields->map_of_label, map);
    // Trial legs reach a little past the volume that they start in.
    const Vec3d margin = 0.01 * territory.box().size();
    SampledField sampled =
        sample_field([&](Vec3d position) { return tesla_at(*sources[map], position); },
                     {territory.box().low - margin, territory.box().high + margin},
                     territory.parts(), options.field_tolerance, options.field_points);
    report(*sources[map], sampled, options.field_tolerance, imported);
    imported.witnesses.push_back(witness_of(*holders[map],
                                            {sampled.peak_position, territory.box().centre()},
                                            options.field_tolerance * sampled.peak));
    if (sampled.uniform && sources.size() == 2 && holders[0] == nullptr) {
      imported.uniform = tesla_at(*sources[map], territory.box().centre());
      return imported;
    }
    if (sampled.uniform) sampled.map.extent = {{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};
    fields->maps.push_back(std::move(sampled.map));
  }
  if (sources.size() > 1) imported.maps = fields;
  return imported;
}

}  // namespace tercet::transport
