// Electrons and positrons above 100 MeV leave a slab as they do in Geant4.
#include <fmt/format.h>

#include <algorithm>

#include "scratch.hpp"
#include "transport/exits.hpp"
#include "transport/physics/wentzel.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

/// Of the vacuum on each side of a slab, in mm.
constexpr double margin = 1e-4;

Model slab(const char* material, double thickness) {
  const Scratch scratch;
  return load_gdml(
      scratch.write("slab.gdml", fmt::format(R"(<gdml>
    <solids><box name="all" x="1e5" y="1e5" z="{}"/><box name="slab" x="1e5" y="1e5" z="{}"/></solids>
    <structure><volume name="slab"><materialref ref="{}"/><solidref ref="slab"/></volume>
    <volume name="world"><materialref ref="G4_Galactic"/><solidref ref="all"/>
      <physvol><volumeref ref="slab"/></physvol></volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)",
                                             thickness + 2 * margin, thickness, material)));
}

/// Of the primaries that never slowed to where Urban's model takes over.
struct Spread {
  std::vector<double> angles, shifts;

  explicit Spread(const std::vector<Exit>& exits) {
    for (const auto& [position, direction, energy] : exits) {
      if (energy <= wentzel_energy) continue;
      angles.push_back(std::atan2(std::hypot(direction.x, direction.y), direction.z));
      shifts.push_back(std::hypot(position.x, position.y));
    }
  }
};

double quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

void expect_alike(const char* what, std::vector<double> ours, std::vector<double> theirs,
                  double resolution) {
  std::cout << "  " << what << " / Geant4's at the 50, 90, 99 and 99.9 % points:";
  for (const double share : {0.5, 0.9, 0.99, 0.999})
    std::cout << fmt::format(" {:.3f}", quantile(ours, share) / quantile(theirs, share));
  std::cout << '\n';
  const std::size_t count = std::min(ours.size(), theirs.size());
  ours.resize(count);
  theirs.resize(count);
  EXPECT_TRUE(same_distribution(ours, theirs, resolution)) << what;
}

class Wentzel : public OnEachDevice {
 protected:
  void compare(const char* material, double thickness, double energy, uint32_t events) {
    const Model model = slab(material, thickness);
    for (const Particle particle : {Particle::electron, Particle::positron}) {
      const std::string name =
          fmt::format("{} of {} MeV, {} mm of {}", name_of(particle), energy, thickness, material);
      SCOPED_TRACE(name);
      std::cout << name << '\n';
      const Settings settings{
          .gun = {particle, energy, {0, 0, -(thickness + margin) / 2}, Vec3d{0, 0, 1}},
          .events = events};
      const Spread ours(exits_of(model, settings, device()));
      const Spread theirs(run_geant4(settings, {.primaries_only = true}).exits);
      ASSERT_GT(ours.angles.size(), events / 2);
      const auto kept = static_cast<double>(theirs.angles.size());
      EXPECT_NEAR(static_cast<double>(ours.angles.size()), kept,
                  4.5 * std::sqrt(2 * (events - kept) + 2));
      expect_alike("angle", ours.angles, theirs.angles, 1e-9);
      expect_alike("shift", ours.shifts, theirs.shifts, 1e-9);
    }
  }
};

TEST_P(Wentzel, FoilsOfAFewCollisions) {
  compare("G4_Be", 0.003, 200, 100'000);
  compare("G4_Au", 0.0002, 1000, 100'000);
}

TEST_P(Wentzel, ThinTargets) {
  compare("G4_Si", 0.3, 1000, 100'000);
  compare("G4_Au", 0.02, 150, 100'000);
  compare("G4_AIR", 1000, 1e4, 100'000);
}

TEST_P(Wentzel, ThickLightTarget) { compare("G4_WATER", 100, 500, 40'000); }

TEST_P(Wentzel, ThickHeavyTargets) {
  compare("G4_Pb", 3, 400, 30'000);
  compare("G4_PbWO4", 4, 1e4, 30'000);
}

TERCET_ON_EACH_DEVICE(Wentzel);

}  // namespace
}  // namespace tercet::transport
