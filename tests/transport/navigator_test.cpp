// Rays through our geometry and through G4Navigator must meet the same volumes at the same
// distances.
#include <fmt/format.h>

#include "ray_comparison.hpp"
#include "scratch.hpp"
#include "transport/geant4/session.hpp"
#include "transport/geant4/vectors.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

class Navigation : public testing::TestWithParam<const char*> {
 protected:
  Vec3d random_point() {
    const Bounds box = model_.geometry.detector_bounds().common(model_.geometry.world_bounds());
    const auto along = [&](int axis) {
      return mix<double>(box.low[axis], box.high[axis], random_.uniform());
    };
    return {along(0), along(1), along(2)};
  }
  Ray random_ray() { return {random_point(), normalized(random_.isotropic().as<double>())}; }

  /// The first surface that a ray meets, as a point and a normal, unless that is the world's.
  std::optional<Ray> first_surface(const Ray& ray) {
    const Hush hush;
    const G4ThreeVector direction = to_geant4(ray.direction);
    theirs_.LocateGlobalPointAndSetup(to_geant4(ray.origin), &direction, false, false);
    double safety = 0;
    const Vec3d point = ray.at(theirs_.ComputeStep(to_geant4(ray.origin), direction, 1e6, safety));
    bool valid = false;
    const Vec3d normal = from_geant4(theirs_.GetGlobalExitNormal(to_geant4(point), &valid));
    if (!valid || ours_.locate(Place::world(), point + 1e-3 * ray.direction).outside())
      return std::nullopt;
    return Ray{point, normalized(normal)};
  }

  void TearDown() override {
    if (rays_ > 0)
      std::cout << rays_ << " rays; Geant4 contradicts itself on " << geant4_contradicts_itself_
                << '\n';
    EXPECT_LE(geant4_contradicts_itself_, rays_ / 100);
  }

  /// None of these files has an overlap.
  testing::AssertionResult agree(const Ray& ray, double slope = 1) {
    const Verdict verdict = comparison_.judge(ray, slope);
    ++rays_;
    crossings_ += comparison_.crossings();
    if (verdict == Verdict::geant4_contradicts_itself) {
      ++geant4_contradicts_itself_;
    } else if (verdict != Verdict::agree) {
      return testing::AssertionFailure() << comparison_.account();
    }
    return testing::AssertionSuccess();
  }

  Model model_ = load_gdml(data_file(std::string(GetParam()) + ".gdml"));
  RayComparison comparison_{model_};
  const Navigator& ours_ = comparison_.ours();
  G4Navigator& theirs_ = comparison_.theirs();
  Random random_{1, 0};
  std::size_t rays_ = 0;
  std::size_t crossings_ = 0;
  std::size_t geant4_contradicts_itself_ = 0;
};

TEST_P(Navigation, RandomRays) {
  constexpr std::size_t rays = 200'000;
  for (std::size_t i = 0; i < rays; ++i) ASSERT_TRUE(agree(random_ray()));
  EXPECT_GT(crossings_, 3 * rays / 2);
}

TEST_P(Navigation, RaysAlongTheAxes) {
  for (int i = 0; i < 60'000; ++i) {
    const double sign = i % 2 == 0 ? 1 : -1;
    const Vec3d direction{i % 3 == 0 ? sign : 0, i % 3 == 1 ? sign : 0, i % 3 == 2 ? sign : 0};
    ASSERT_TRUE(agree({random_point(), direction}));
  }
}

TEST_P(Navigation, GrazingRays) {
  for (const double slope : {1e-2, -1e-3, 1e-4, -1e-5, 1e-6, -1e-6}) {
    for (int tested = 0; tested < 10'000;) {
      const auto surface = first_surface(random_ray());
      if (!surface) continue;
      const Vec3d tangent = normalized(cross(surface->direction, random_.isotropic().as<double>()));
      const Vec3d direction = normalized(tangent + slope * surface->direction);
      const Ray ray{surface->origin - 5.0 * direction, direction};
      if (ours_.locate(Place::world(), ray.origin).outside()) continue;
      ASSERT_TRUE(agree(ray, slope)) << "slope " << slope;
      ++tested;
    }
  }
}

TEST_P(Navigation, RaysInASurfaceGetOut) {
  for (int tested = 0; tested < 20'000 && !HasFailure();) {
    const auto surface = first_surface(random_ray());
    if (!surface) continue;
    const Vec3d tangent = normalized(cross(surface->direction, random_.isotropic().as<double>()));
    const Ray ray{surface->origin, tangent};
    const Trace found = trace(ours_, ray);
    EXPECT_FALSE(found.stuck) << text_of(ray);
    EXPECT_LT(found.steps, 1000U) << text_of(ray);
    ++tested;
  }
}

// Users aim at round numbers, where the vertices, edges and axes are.
TEST_P(Navigation, RaysOnALatticeGetOut) {
  const auto rounded = [](Vec3d v) {
    return Vec3d{std::round(v.x), std::round(v.y), std::round(v.z)};
  };
  for (int i = 0; i < 50'000; ++i) {
    const Vec3d direction = rounded(random_.isotropic().as<double>());
    const Ray ray{2. * rounded(0.5 * random_point()), normalized(direction)};
    ASSERT_FALSE(trace(ours_, ray).stuck) << text_of(ray);
  }
}

TEST_P(Navigation, SafetyIsALowerBoundAndCloseToGeant4s) {
  constexpr int points = 100'000;
  double our_sum = 0;
  double their_sum = 0;
  for (int i = 0; i < points; ++i) {
    const Ray ray = random_ray();
    const Place place = ours_.locate(Place::world(), ray.origin);
    const float safety = ours_.safety(place, ray.origin, 1e9F);
    const auto within = [&](const Trace& found) {
      return safety <= found.stretches.front().end * (1 + 1e-6);
    };
    ASSERT_TRUE(within(trace(ours_, ray))) << text_of(ray);
    // G4Hype now and then sees a surface where there is none.
    ASSERT_TRUE(within(comparison_.their_trace(ray)) ||
                comparison_.judge(ray) == Verdict::geant4_contradicts_itself)
        << text_of(ray);
    theirs_.LocateGlobalPointAndSetup(to_geant4(ray.origin), nullptr, false);
    // Scattering feels the safety only within a few millimetres of a boundary.
    our_sum += std::min(safety, 3.F);
    their_sum += std::min(theirs_.ComputeSafety(to_geant4(ray.origin)), 3.0);
  }
  EXPECT_NEAR(our_sum / their_sum, 1, 0.01);
}

TEST_P(Navigation, ScenesChangeNothing) {
  Geometry shared = model_.geometry;
  shared.close(1);
  HostMemory memory;
  const Navigator in_scenes = shared.navigator(memory);
  for (int i = 0; i < 20'000; ++i) {
    const Ray ray = random_ray();
    ASSERT_TRUE(alike(trace(ours_, ray), trace(in_scenes, ray), 1e-8, 1e-6)) << text_of(ray);
  }
}

INSTANTIATE_TEST_SUITE_P(, Navigation,
                         testing::Values("solids", "rare_solids", "degenerate_solids", "hierarchy",
                                         "barrel", "testem3"),
                         [](const auto& param) { return std::string(param.param); });

/// Lead and water in a world of air, with the lead's centre at `x`.
Model two_cubes(const Scratch& scratch, double x) {
  return load_gdml(scratch.write("cubes.gdml", fmt::format(R"(<gdml>
    <solids><box name="all" x="99" y="99" z="99"/><box name="cube" x="10" y="10" z="10"/></solids>
    <structure><volume name="lead"><materialref ref="G4_Pb"/><solidref ref="cube"/></volume>
    <volume name="water"><materialref ref="G4_WATER"/><solidref ref="cube"/></volume>
    <volume name="world"><materialref ref="G4_AIR"/><solidref ref="all"/>
      <physvol><volumeref ref="water"/></physvol>
      <physvol><volumeref ref="lead"/><position name="p" x="{}"/></physvol></volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)",
                                                           x)));
}

// Geant4 holds the second file, and we hold the first.
TEST(RayComparison, ExcusesADifferenceOnlyAtAnOverlap) {
  const Scratch scratch;
  const auto verdict = [&](double ours, double theirs) {
    const Model model = two_cubes(scratch, ours);
    two_cubes(scratch, theirs);
    return RayComparison(model).judge({{-40, 1, 2}, {1, 0, 0}});
  };
  EXPECT_EQ(verdict(20, 20), Verdict::agree);
  EXPECT_EQ(verdict(8, 8), Verdict::agree);
  EXPECT_EQ(verdict(20.00001, 20), Verdict::disagree);
  EXPECT_EQ(verdict(8, 20), Verdict::disagree);
  EXPECT_EQ(verdict(20, 8), Verdict::overlap);
}

// Each level of copies is shifted by less than Geant4's tolerance, which a shallow ray magnifies.
TEST(RayComparison, AllowsForTheSeamsOfNestedDivisions) {
  const Scratch scratch;
  const Model model = load_gdml(scratch.write("grid.gdml", R"(<gdml><solids>
    <box name="all" x="40" y="40" z="900"/><box name="half" x="40" y="20" z="900"/>
    <box name="row" x="40" y="4" z="900"/><box name="cell" x="4" y="4" z="900"/></solids><structure>
    <volume name="cell"><materialref ref="G4_Pb"/><solidref ref="cell"/></volume>
    <volume name="row"><materialref ref="G4_Pb"/><solidref ref="row"/>
      <divisionvol axis="kXAxis" number="10" unit="mm"><volumeref ref="cell"/></divisionvol></volume>
    <volume name="half"><materialref ref="G4_Pb"/><solidref ref="half"/>
      <divisionvol axis="kYAxis" number="5" unit="mm"><volumeref ref="row"/></divisionvol></volume>
    <volume name="world"><materialref ref="G4_Pb"/><solidref ref="all"/>
      <divisionvol axis="kYAxis" number="2" unit="mm"><volumeref ref="half"/></divisionvol></volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)"));
  RayComparison comparison(model);
  for (int i = 1; i <= 200; ++i) {
    const Ray ray{{1, 8.001, 0}, normalized(Vec3d{0, -3e-6 * i, 1})};
    ASSERT_EQ(comparison.judge(ray), Verdict::agree) << comparison.account();
  }
}

TEST(Scenes, IndexATrillionPlacements) {
  Geometry geometry;
  double half = 0.5;
  uint32_t volume = geometry.add_volume(geometry.solids().box({half, 1, 1}), 0, {});
  for (uint32_t level = 1; level <= 12; ++level, half *= 10) {
    std::vector<Daughter> row(10, {volume, {}});
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i].frame.shift.x = (2 * static_cast<double>(i) - 9) * half;
    volume = geometry.add_volume(geometry.solids().box({10 * half, 1, 1}), level, row);
  }
  geometry.close();
  HostMemory memory;
  const Navigator navigator = geometry.navigator(memory);
  const Vec3d point{123'456'789'012.75, 0, 0};
  const Place place = navigator.locate(Place::world(), point);
  EXPECT_EQ(navigator.volume_at(place).label, 0U);
  EXPECT_EQ(navigator.local(place, point).x, 0.25);
}

// Geant4 11.4 misplaces these copies, so they are checked against the definition.
TEST(Divisions, InAzimuthAreEqualSectorsInOrder) {
  const Scratch scratch;
  constexpr const char* planes = R"(<zplane z="-9" rmax="40"/><zplane z="9" rmax="30"/>)";
  for (const auto& [tag, sizes, content] : {std::tuple{"tube", R"(rmax="40" z="18")", ""},
                                            {"cone", R"(rmax1="40" rmax2="30" z="18")", ""},
                                            {"polycone", "", planes},
                                            {"polyhedra", R"(numsides="5")", planes}}) {
    SCOPED_TRACE(tag);
    const std::string gdml = fmt::format(R"(<gdml><solids>
      <{0} name="whole" aunit="deg" startphi="30" deltaphi="270" {1}>{2}</{0}>
      <{0} name="part" aunit="deg" startphi="30" deltaphi="270" {1}>{2}</{0}>
      </solids><structure>
      <volume name="sector"><materialref ref="G4_Pb"/><solidref ref="part"/></volume>
      <volume name="world"><materialref ref="G4_AIR"/><solidref ref="whole"/>
        <divisionvol axis="kPhi" number="5" width="0" offset="0" unit="deg">
          <volumeref ref="sector"/></divisionvol></volume>
      </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)",
                                         tag, sizes, content);
    const Model model = load_gdml(scratch.write("divided.gdml", gdml));
    HostMemory memory;
    const Navigator navigator = model.geometry.navigator(memory);
    for (uint32_t degree = 0; degree < 270; ++degree) {
      const double angle = (30.5 + degree) * pi / 180;
      const Place place =
          navigator.locate(Place::world(), {20 * std::cos(angle), 20 * std::sin(angle), 1});
      ASSERT_EQ(place.nodes[0], 1 + degree / 54) << degree;
    }
  }
}

TEST(Booleans, ARayInTheJointOfAUnionIsInside) {
  SolidStore store;
  const Csg half = store.operand(store.box({10, 5, 10}));
  const Solid both =
      store.boolean(combine(Boolean::unite, placed(half, {{0, 5, 0}}), placed(half, {{0, -5, 0}})));
  HostMemory memory;
  EXPECT_TRUE(store.view(memory).contains(both.id, {0, 0, 0}));
  EXPECT_NEAR(store.view(memory).distance_to_enter(both.id, {{-30, 0, 0}, {1, 0, 0}}), 20, 1e-9);
}

}  // namespace
}  // namespace tercet::transport
