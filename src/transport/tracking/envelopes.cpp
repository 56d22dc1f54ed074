#include "transport/tracking/envelopes.hpp"

#include <deque>
#include <map>
#include <ranges>
#include <set>

#include "core/random.hpp"
#include "transport/geometry/crossing.hpp"

namespace tercet::transport {
namespace {

/// Surveys are a few milliseconds each, and the outer volumes come first.
constexpr int most_surveys = 200;
constexpr int rays_per_survey = 256;
constexpr int most_crossings_per_ray = 32;
constexpr float typical_energy = 2;
/// A step that ends in an interaction needs no search for the place, which a hop always does.
constexpr double interaction_cost = 0.5;

/// What random rays meet among a volume's daughters.
struct Survey {
  double length = 0;
  double crossings = 0;
  std::map<uint32_t, double> length_in;  ///< by couple
};

class Chooser {
 public:
  Chooser(const Geometry& geometry, const Physics& physics, double hop_cost,
          std::vector<bool> walled)
      : navigator_(geometry.navigator(memory_)),
        tables_(physics.tables(memory_)),
        hop_cost_(hop_cost),
        walled_(std::move(walled)),
        chosen_{.envelope_of = std::vector(geometry.volume_count(), WoodcockView::none)} {}

  Envelopes choose() && {
    std::deque<Place> waiting{Place::world()};
    std::set<uint32_t> seen;
    for (int surveys = 0; !waiting.empty() && surveys < most_surveys; ++surveys) {
      const Place place = waiting.front();
      waiting.pop_front();
      if (try_as_envelope(place)) continue;
      for (uint32_t k = 0; k < navigator_.volume_at(place).daughters.count; ++k) {
        Place inside = place;
        navigator_.descend(inside, k);
        if (navigator_.volume_at(inside).daughters.count > 0 &&
            seen.insert(number_of(inside)).second)
          waiting.push_back(inside);
      }
    }
    return std::move(chosen_);
  }

 private:
  [[nodiscard]] uint32_t number_of(const Place& place) const {
    return navigator_.nodes[place.nodes[0]].volume;
  }

  bool try_as_envelope(const Place& place) {
    const Volume& volume = navigator_.volume_at(place);
    if (volume.daughters.count == 0) return false;
    const std::set<uint32_t> volumes = volumes_within(number_of(place));
    std::set<uint32_t> couples;
    for (const uint32_t inner : volumes) {
      if (!walled_.empty() && walled_[navigator_.volumes[inner].label]) return false;
      couples.insert(navigator_.volumes[inner].couple);
    }
    const Survey found = survey(place);
    if (bound_if_worthwhile(found, couples, EnergyGrid::cell(typical_energy).index) == 0)
      return false;

    for (const uint32_t inner : volumes) {
      uint32_t& mark = chosen_.envelope_of[inner];
      if (mark == WoodcockView::none) mark = WoodcockView::inner;
    }
    chosen_.envelope_of[number_of(place)] = static_cast<uint32_t>(chosen_.labels.size());
    chosen_.labels.push_back(volume.label);
    for (uint32_t cell = 0; cell < EnergyGrid::cells; ++cell)
      chosen_.bounds.push_back(bound_if_worthwhile(found, couples, cell));
    return true;
  }

  /// The volume itself included.
  [[nodiscard]] std::set<uint32_t> volumes_within(uint32_t outermost) const {
    std::set<uint32_t> all{outermost};
    for (std::vector<uint32_t> waiting{outermost}; !waiting.empty();) {
      const Slice daughters = navigator_.volumes[waiting.back()].daughters;
      waiting.pop_back();
      for (const Placement& placed :
           std::span(navigator_.placements + daughters.first, daughters.count)) {
        if (all.insert(placed.volume).second) waiting.push_back(placed.volume);
      }
    }
    return all;
  }

  [[nodiscard]] float bound_if_worthwhile(const Survey& found, const std::set<uint32_t>& couples,
                                          uint32_t cell) const {
    float bound = 0;
    double work = found.crossings;
    for (const uint32_t couple : couples) {
      const float rate = tables_.photon_rate_bound(couple, cell);
      bound = std::max(bound, rate);
      if (found.length_in.contains(couple))
        work += interaction_cost * rate * found.length_in.at(couple);
    }
    return hop_cost_ * bound * found.length < work ? bound : 0;
  }

  /// Rays start evenly in the box around the daughters, and end where a hop would have to.
  [[nodiscard]] Survey survey(const Place& mother) const {
    const Volume& volume = navigator_.volume_at(mother);
    const Branch& box = navigator_.branches[volume.tree.first];
    Transform frame;
    for (const uint32_t node : std::views::reverse(mother.nodes)) {
      if (node != Node::none) frame = frame.then(navigator_.nodes[node].frame);
    }
    Survey found;
    Random random(0, 0);
    for (int n = 0; n < rays_per_survey; ++n) {
      const Vec3f start{mix(box.low.x, box.high.x, random.uniform()),
                        mix(box.low.y, box.high.y, random.uniform()),
                        mix(box.low.z, box.high.z, random.uniform())};
      const Ray ray{start.as<double>(), random.isotropic().as<double>()};
      const double room = std::min<double>(navigator_.solids.distance_to_leave(volume.solid, ray),
                                           room_in(box, ray));
      if (navigator_.solids.contains(volume.solid, ray.origin))
        follow(mother, frame.inverse()(ray), room, found);
    }
    return found;
  }

  void follow(const Place& mother, Ray ray, double room, Survey& found) const {
    Place place = navigator_.locate(mother, ray.origin);
    uint8_t stalls = 0;
    for (int n = 0; n < most_crossings_per_ray && !place.outside() && stalls <= max_stalls; ++n) {
      const Boundary next = navigator_.next_boundary(place, ray, room);
      const double length = std::min(next.distance, room);
      found.length += length;
      found.length_in[navigator_.volume_at(place).couple] += length;
      room -= length;
      // The surface at which the ray ends is no boundary that a hop would save.
      if (room < 1e-3) return;
      ++found.crossings;
      ray.origin = cross_boundary(navigator_, ray, next, place, stalls);
    }
  }

  HostMemory memory_;
  Navigator navigator_;
  Tables tables_;
  double hop_cost_;
  std::vector<bool> walled_;
  Envelopes chosen_;
};

}  // namespace

WoodcockView Envelopes::view(Memory& memory) const {
  if (labels.empty()) return {};
  return {memory.share(envelope_of), memory.share(bounds)};
}

Envelopes choose_envelopes(const Geometry& geometry, const Physics& physics, double hop_cost,
                           const std::vector<bool>& walled) {
  return Chooser(geometry, physics, hop_cost, walled).choose();
}

}  // namespace tercet::transport
