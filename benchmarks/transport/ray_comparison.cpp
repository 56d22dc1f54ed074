#include "ray_comparison.hpp"

#include <fmt/format.h>

#include <G4GeometryManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4TransportationManager.hh>
#include <G4VSolid.hh>
#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "transport/geant4/session.hpp"
#include "transport/geant4/vectors.hpp"
#include "transport/geometry/crossing.hpp"

namespace tercet::transport {
namespace {

using Stretches = std::vector<Stretch>;

/// A ray that takes more steps than this is stuck.
constexpr std::size_t max_steps = 100'000;

bool same_place(const Stretch& a, const Stretch& b) {
  return a.label == b.label && norm(a.origin - b.origin) < 1e-6;
}

bool same_copy(const Stretch& a, const Stretch& b) { return same_place(a, b) && a.copy == b.copy; }

/// Either navigator may stop at a surface that it only touches, and go on in the same volume.
void extend(Stretches& stretches, const Stretch& next) {
  if (!stretches.empty() && same_copy(stretches.back(), next)) stretches.pop_back();
  stretches.push_back(next);
}

Stretches tidied(const Trace& trace, double shortest) {
  Stretches kept;
  double start = 0;
  for (const Stretch& stretch : trace.stretches) {
    if (stretch.end - std::exchange(start, stretch.end) >= shortest) extend(kept, stretch);
  }
  return kept;
}

/// How many stretches match, from the start.
std::size_t common_count(const Stretches& a, const Stretches& b, double tolerance) {
  const auto close = [&](const Stretch& x, const Stretch& y) {
    return same_place(x, y) && abs(x.end - y.end) <= tolerance;
  };
  return static_cast<std::size_t>(std::ranges::mismatch(a, b, close).in1 - a.begin());
}

/// Zero and the boundaries of both traces, in order.
std::vector<double> all_ends(const Trace& a, const Trace& b) {
  std::vector<double> ends{0};
  for (const Trace* trace : {&a, &b}) {
    for (const Stretch& stretch : trace->stretches) ends.push_back(stretch.end);
  }
  std::ranges::sort(ends);
  return ends;
}

/// Null beyond the end of the trace.
const Stretch* stretch_at(const Trace& trace, double distance) {
  const auto found = std::ranges::upper_bound(trace.stretches, distance, {}, &Stretch::end);
  return found == trace.stretches.end() ? nullptr : &*found;
}

G4VPhysicalVolume* geant4_world() {
  return G4TransportationManager::GetTransportationManager()
      ->GetNavigatorForTracking()
      ->GetWorldVolume();
}

}  // namespace

Trace trace(const Navigator& navigator, const Ray& ray) {
  Trace trace;
  Place place = navigator.locate(Place::world(), ray.origin);
  uint8_t stalls = 0;
  Ray leg = ray;
  for (; trace.steps < max_steps && !place.outside() && stalls <= max_stalls; ++trace.steps) {
    const Boundary next = navigator.next_boundary(place, leg, infinity);
    extend(trace.stretches, {navigator.volume_at(place).label, navigator.local(place, ray.origin),
                             norm(leg.at(next.distance) - ray.origin), place.nodes[0]});
    leg.origin = cross_boundary(navigator, leg, next, place, stalls);
  }
  trace.stuck = !place.outside();
  return trace;
}

bool alike(const Trace& a, const Trace& b, double tolerance, double shortest) {
  // Both ends of a short stretch are uncertain, so it may be kept on one side only.
  return std::ranges::any_of(std::array{shortest, 2 * shortest}, [&](double least) {
    const Stretches x = tidied(a, least);
    const Stretches y = tidied(b, least);
    return x.size() == y.size() && common_count(x, y, tolerance) == x.size();
  });
}

std::string text_of(const Ray& ray) {
  const auto [p, d] = ray;
  return fmt::format("from {} {} {} along {} {} {}", p.x, p.y, p.z, d.x, d.y, d.z);
}

RayComparison::RayComparison(const Model& model)
    : model_(&model),
      ours_(model.geometry.navigator(memory_)),
      overlaps_(*geant4_world()->GetLogicalVolume()) {
  G4GeometryManager::GetInstance()->CloseGeometry();
  theirs_.SetWorldVolume(geant4_world());
  for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
    labels_.emplace(volume, static_cast<uint32_t>(labels_.size()));
    is_sphere_.push_back(volume->GetSolid()->GetEntityType() == "G4Sphere");
  }
}

Trace RayComparison::their_trace(const Ray& ray) {
  const Hush hush;
  Trace trace;
  const G4ThreeVector origin = to_geant4(ray.origin);
  const G4ThreeVector direction = to_geant4(ray.direction);
  const G4VPhysicalVolume* volume =
      theirs_.LocateGlobalPointAndSetup(origin, &direction, false, false);
  try {
    double distance = 0;
    for (; trace.steps < max_steps && volume != nullptr; ++trace.steps) {
      double safety = 0;
      const Vec3d local = from_geant4(theirs_.GetGlobalToLocalTransform().TransformPoint(origin));
      const int copy = volume->GetCopyNo();
      distance += theirs_.ComputeStep(origin + distance * direction, direction, 1e15, safety);
      extend(trace.stretches, {labels_.at(volume->GetLogicalVolume()), local, distance, copy});
      theirs_.SetGeometricallyLimitedStep();
      volume =
          theirs_.LocateGlobalPointAndSetup(origin + distance * direction, &direction, true, false);
    }
    trace.stuck = volume != nullptr;
  } catch (const InputError&) {
    trace.stuck = true;  // Geant4 gave the track up
  }
  return trace;
}

Verdict RayComparison::judge(const Ray& ray, double slope) {
  ray_ = ray;
  our_trace_ = trace(ours_, ray);
  their_trace_ = their_trace(ray);
  const bool sphere = std::ranges::any_of(
      our_trace_.stretches, [&](const Stretch& stretch) { return is_sphere_[stretch.label]; });
  tolerance_ = 1e-6 + (sphere ? 5e-8 : 2e-9) / abs(slope);
  if (our_trace_.stuck) return Verdict::stuck;
  if (alike(our_trace_, their_trace_, tolerance_, tolerance_)) return Verdict::agree;
  if (differ_only_in_surfaces()) return Verdict::agree;
  if (part_at_an_overlap()) return Verdict::overlap;
  if (located_as(our_trace_, their_trace_) && !located_as(their_trace_, our_trace_)) {
    return Verdict::geant4_contradicts_itself;
  }
  return Verdict::disagree;
}

/// Looks from the start of the last stretch that the traces share to just past where they part.
bool RayComparison::part_at_an_overlap() const {
  const Stretches a = tidied(our_trace_, tolerance_);
  const Stretches b = tidied(their_trace_, tolerance_);
  const std::size_t common = common_count(a, b, tolerance_);
  const double start = common > 1 ? a[common - 2].end : 0;
  double parting = common > 0 ? a[common - 1].end : 0;
  if (common < a.size() && common < b.size() && same_place(a[common], b[common])) {
    parting = lesser(a[common].end, b[common].end);
  }
  std::vector<double> probes{parting - tolerance_ / 2, parting + tolerance_ / 2};
  const std::vector<double> ends = all_ends(our_trace_, their_trace_);
  for (std::size_t i = 1; i < ends.size() && ends[i] <= parting + tolerance_; ++i) {
    if (ends[i] > start) probes.push_back((ends[i - 1] + ends[i]) / 2);
  }
  return std::ranges::any_of(probes, [&](double t) { return overlaps_.overlap_at(ray_.at(t)); });
}

/// Whether Geant4 locates points along the ray where `claim` puts them: just inside each end of its
/// stretches, and between the boundaries of both traces. This settles a dispute without following
/// any ray, for Geant4's distances now and then miss a surface or misplace it. A point on a
/// surface or in an overlap has no one place, and settles nothing.
bool RayComparison::located_as(const Trace& claim, const Trace& rival) {
  std::vector<double> probes;
  double start = 0;
  for (const Stretch& stretch : claim.stretches) {
    if (stretch.end - start > 2 * tolerance_) {
      probes.insert(probes.end(), {start + tolerance_, stretch.end - tolerance_});
    }
    start = stretch.end;
  }
  const std::vector<double> ends = all_ends(claim, rival);
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (ends[i] - ends[i - 1] > tolerance_) probes.push_back((ends[i - 1] + ends[i]) / 2);
  }
  return std::ranges::all_of(probes, [&](double t) {
    const Stretch* claimed = stretch_at(claim, t);
    const Location found = locate(t);
    return found.label == (claimed != nullptr ? claimed->label : Location::outside) ||
           found.on_surface || overlaps_.overlap_at(ray_.at(t));
  });
}

/// Whether the traces differ only within the thickness that Geant4 gives to a solid's surface.
bool RayComparison::differ_only_in_surfaces() {
  const std::vector<double> ends = all_ends(our_trace_, their_trace_);
  bool differ = false;
  double settled = 0;  // short stretches that differ in a row are taken together
  for (std::size_t i = 1; i < ends.size(); ++i) {
    const double middle = (ends[i - 1] + ends[i]) / 2;
    const Stretch* a = stretch_at(our_trace_, middle);
    const Stretch* b = stretch_at(their_trace_, middle);
    if (a != nullptr && b != nullptr && same_place(*a, *b)) settled = ends[i];
    if (ends[i] - settled <= tolerance_) continue;
    const double start = ends[i] - ends[i - 1] > tolerance_ ? ends[i - 1] : settled;
    for (const double t :
         {start + tolerance_ / 2, (start + ends[i]) / 2, ends[i] - tolerance_ / 2}) {
      if (!locate(t).on_surface) return false;
    }
    settled = ends[i];
    differ = true;
  }
  return differ;  // if not, the fault is between concentric copies, which have the same place
}

RayComparison::Location RayComparison::locate(double distance) {
  const Hush hush;
  const G4ThreeVector point = to_geant4(ray_.at(distance));
  const G4VPhysicalVolume* found = theirs_.LocateGlobalPointAndSetup(point, nullptr, false);
  if (found == nullptr) return {};
  const G4LogicalVolume* volume = found->GetLogicalVolume();
  const G4ThreeVector local = theirs_.GetGlobalToLocalTransform().TransformPoint(point);
  return {labels_.at(volume), volume->GetSolid()->Inside(local) == kSurface};
}

std::string RayComparison::account() const {
  const Stretches a = tidied(our_trace_, tolerance_);
  const Stretches b = tidied(their_trace_, tolerance_);
  const std::size_t common = common_count(a, b, tolerance_);
  const auto excerpt = [&](const Stretches& all) {
    std::string text;
    for (std::size_t i = common - lesser<std::size_t>(common, 2);
         i < lesser(all.size(), common + 4); ++i) {
      text += fmt::format(" {} {:.8f}", model_->labels[all[i].label].name, all[i].end);
    }
    return text;
  };
  return fmt::format("{}\nours:  {}\ntheirs:{}", text_of(ray_), excerpt(a), excerpt(b));
}

}  // namespace tercet::transport
