// Follows rays through our geometry and through G4Navigator, and judges what differs.
#pragma once

#include <G4Navigator.hh>
#include <map>
#include <string>
#include <vector>

#include "overlap_finder.hpp"
#include "transport/model.hpp"

namespace tercet::transport {

struct Stretch {
  uint32_t label;
  Vec3d origin;  ///< of the ray in the volume's frame, which tells its placements apart
  double end;
  int64_t copy;  ///< tells concentric copies apart, within one trace
};

struct Trace {
  std::vector<Stretch> stretches;
  std::size_t steps = 0;
  bool stuck = false;  ///< it never left the world
};

Trace trace(const Navigator& navigator, const Ray& ray);

/// The same volumes to the same distances, apart from stretches under `shortest`.
bool alike(const Trace& a, const Trace& b, double tolerance, double shortest);

std::string text_of(const Ray& ray);

enum class Verdict : uint8_t {
  agree,
  overlap,                    ///< they part where Geant4's Inside finds an overlap
  geant4_contradicts_itself,  ///< its Inside bears out our distances, and not its own
  disagree,
  stuck,
};

/// For the model that was loaded last, which is the one that Geant4 holds.
class RayComparison {
 public:
  explicit RayComparison(const Model& model);

  /// To 1e-6 mm, plus the length of a ray at this `slope` within one of Geant4's surfaces. Those
  /// are 1e-9 mm thick, or 1e-9 rad for the cones that bound a sphere.
  Verdict judge(const Ray& ray, double slope = 1);

  /// The last ray that was judged, and both its traces near where they part.
  [[nodiscard]] std::string account() const;
  /// The boundaries that Geant4 found on it, the world's included.
  [[nodiscard]] std::size_t crossings() const { return their_trace_.stretches.size(); }

  Trace their_trace(const Ray& ray);
  [[nodiscard]] const Navigator& ours() const { return ours_; }
  G4Navigator& theirs() { return theirs_; }

 private:
  struct Location {
    static constexpr uint32_t outside = ~0U;

    uint32_t label = outside;
    bool on_surface = false;
  };

  /// Where Geant4 puts a point of the ray.
  Location locate(double distance);
  bool differ_only_in_surfaces();
  [[nodiscard]] bool part_at_an_overlap() const;
  bool located_as(const Trace& claim, const Trace& rival);

  const Model* model_;
  HostMemory memory_;
  Navigator ours_;
  G4Navigator theirs_;
  OverlapFinder overlaps_;
  std::map<const G4LogicalVolume*, uint32_t> labels_;
  std::vector<bool> is_sphere_;  ///< by label

  Ray ray_{};
  double tolerance_ = 0;
  Trace our_trace_, their_trace_;
};

}  // namespace tercet::transport
