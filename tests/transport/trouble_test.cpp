// Tracks that could go on for ever, and geometries that are wrong, end with their energy counted.
#include <fmt/format.h>

#include "scratch.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

struct Block {
  const char* material;
  Vec3d size, centre;
};

/// Blocks named b0, b1 and so on, in a metre of hydrogen of `density` g / cm^3.
Model blocks_in_gas(double density, const std::vector<Block>& blocks) {
  std::string solids;
  std::string volumes;
  std::string placements;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto [material, size, centre] = blocks[i];
    solids += fmt::format(R"(<box name="s{}" x="{}" y="{}" z="{}"/>)", i, size.x, size.y, size.z);
    volumes += fmt::format(
        R"(<volume name="b{0}"><materialref ref="{1}"/><solidref ref="s{0}"/></volume>)", i,
        material);
    placements += fmt::format(
        R"(<physvol><volumeref ref="b{0}"/><position name="p{0}" x="{1}" y="{2}" z="{3}"/></physvol>)",
        i, centre.x, centre.y, centre.z);
  }
  const Scratch scratch;
  return load_gdml(scratch.write("blocks.gdml", fmt::format(R"(<gdml>
    <materials><material name="gas" Z="1"><D value="{}"/><atom value="1.008"/></material></materials>
    <solids><box name="all" x="1000" y="1000" z="1000"/>{}</solids><structure>{}
    <volume name="world"><materialref ref="gas"/><solidref ref="all"/>{}</volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)",
                                                            density, solids, volumes, placements)));
}

/// The settings in their uniform field, and in a map of it.
std::array<Settings, 2> uniform_and_mapped(const Settings& settings) {
  Settings mapped = settings;
  FieldMap map{GridKind::cartesian, {{-600, -600, -600}, {600, 600, 600}}, {2, 2, 2}};
  map.points.assign(8, {settings.field.as<float>()});
  mapped.maps = std::make_shared<Fields>(Fields{{map}});
  mapped.field = {};
  return {settings, mapped};
}

void expect_balance(const Results& results) {
  const double energy = results.settings.gun.energy;
  for (const EventTally& event : results.events) {
    ASSERT_NEAR(results.mev(event.deposit + event.escaped + event.killed),
                energy - 2 * electron_mass * static_cast<double>(event.positrons_lost),
                1e-6 * energy);
  }
}

using Trouble = OnEachDevice;

// Each of its steps either counts towards a looper's end or takes `idle_loss` of its energy.
TEST_P(Trouble, ACoilInThinGasEndsAtEveryDensity) {
  constexpr double energy = 0.04;
  const double most_steps = max_idle_steps + std::log(energy / tracking_cut) / idle_loss;
  for (const double density : {1e-25, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5}) {
    const Model model = blocks_in_gas(density, {});
    for (const Settings& settings :
         uniform_and_mapped({.gun = {Particle::electron, energy, {0, 0, 0}, Vec3d{1, 0, 0}},
                             .field = {0, 0, 4},
                             .events = 4})) {
      SCOPED_TRACE(fmt::format("{} g/cm3, {}", density, settings.maps ? "map" : "uniform"));
      const Results results = run(model, settings, device());
      expect_balance(results);
      EXPECT_LT(static_cast<double>(results.effort.charged_steps) / settings.events, most_steps);
      for (const Kills& kills : results.kills) EXPECT_EQ(kills.fault, Fault::looping);
      if (density == 1e-25) {
        EXPECT_NEAR(results.killed.mean, energy, 1e-8);
      }
    }
  }
}

TEST_P(Trouble, AnElectronUnderTheCutStopsBeforeItCoils) {
  const Model model = blocks_in_gas(1e-25, {});
  for (const Settings& settings : uniform_and_mapped(
           {.gun = {Particle::electron, 1e-4, {0, 0, 0}}, .field = {0, 0, 4}, .events = 100})) {
    const Results results = run(model, settings, device());
    EXPECT_NEAR(results.deposit.mean, 1e-4, 1e-12);
    EXPECT_EQ(results.effort.charged_steps, 100);
  }
}

TEST_P(Trouble, ShowersGetThroughOverlaps) {
  // Blocks that coincide, that share faces, that cut each other, and that stick out of the world.
  const Model model = blocks_in_gas(1e-4, {{"G4_Pb", {10, 40, 40}, {20, 0, 0}},
                                           {"G4_Fe", {10, 40, 40}, {20, 0, 0}},
                                           {"G4_WATER", {30, 20, 40}, {20, 10, 0}},
                                           {"G4_Al", {40, 40, 20}, {35, 5, 5}},
                                           {"G4_WATER", {600, 90, 90}, {350, 0, 0}}});
  for (const Settings& settings :
       uniform_and_mapped({.gun = {Particle::electron, 200, {0, 0, 0}, Vec3d{1, 0, 0}},
                           .field = {1, 0, 0.2},
                           .events = 1000})) {
    const Results results = run(model, settings, device());
    expect_balance(results);
    EXPECT_TRUE(results.kills.empty());
    EXPECT_GT(results.volumes[0].value.mean + results.volumes[1].value.mean, 1);
    for (std::size_t i = 2; i < 5; ++i) EXPECT_GT(results.volumes[i].value.mean, 1) << i;
  }
}

TEST_P(Trouble, AStuckTrackIsCountedAndLocated) {
  // Each sheet is a little thicker than the push that takes a track into it.
  std::vector<Block> sheets;
  double face = 0;
  for (int i = 0; i <= max_stalls + 1; ++i) {
    const double thickness = 1.5 * push_length({}) * std::pow(4.0, std::max(i - 1, 0));
    sheets.push_back({"G4_Galactic", {thickness, 100, 100}, {face + thickness / 2, 0, 0}});
    face += thickness;
  }
  const Results results =
      run(blocks_in_gas(1e-25, sheets),
          {.gun = {Particle::positron, 5, {-10, 7, -3}, Vec3d{1, 0, 0}}, .events = 3}, device());
  EXPECT_NEAR(results.killed.mean, 5, 1e-9);
  EXPECT_EQ(results.events[1].positrons_lost, 1);
  ASSERT_EQ(results.kills.size(), 1U);
  const Kills& kills = results.kills[0];
  EXPECT_EQ(kills.fault, Fault::stuck);
  EXPECT_EQ(kills.count, 3);
  EXPECT_EQ(kills.volume, fmt::format("b{}", max_stalls));
  EXPECT_LT(norm(kills.example.position.as<double>() - Vec3d{face / 2, 7, -3}), face / 2);
  EXPECT_NEAR(kills.example.direction.x, 1, 1e-6);
}

TERCET_ON_EACH_DEVICE(Trouble);

}  // namespace
}  // namespace tercet::transport
