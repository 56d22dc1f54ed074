// Rays through our geometry and through G4Navigator must meet the same volumes at the same
// distances.
#include <fmt/format.h>

#include <G4GeometryManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4Navigator.hh>
#include <G4TransportationManager.hh>
#include <G4VSolid.hh>

#include "scratch.hpp"
#include "transport/geant4/session.hpp"
#include "transport/geant4/vectors.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

std::string text_of(const Ray& ray) {
  const auto [p, d] = ray;
  return fmt::format("from {} {} {} along {} {} {}", p.x, p.y, p.z, d.x, d.y, d.z);
}

struct Stretch {
  uint32_t label;
  Vec3d origin;  ///< of the ray in the volume's frame, which tells its placements apart
  double end;
  int64_t copy;  ///< tells concentric copies apart, within one trace
};
using Trace = std::vector<Stretch>;

bool same_place(const Stretch& a, const Stretch& b) {
  return a.label == b.label && norm(a.origin - b.origin) < 1e-6;
}

bool same_copy(const Stretch& a, const Stretch& b) { return same_place(a, b) && a.copy == b.copy; }

/// Without stretches too short to resolve, and with the halves that they parted joined again.
Trace tidied(const Trace& trace, double shortest) {
  Trace kept;
  double start = 0;
  bool skipped = false;
  for (const Stretch& stretch : trace) {
    const bool sliver_only = stretch.end - std::exchange(start, stretch.end) < shortest;
    if (!sliver_only) {
      if (skipped && !kept.empty() && same_copy(kept.back(), stretch)) kept.pop_back();
      kept.push_back(stretch);
    }
    skipped = sliver_only;
  }
  return kept;
}

class Navigation : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    model_ = load_gdml(data_file(std::string(GetParam()) + ".gdml"));
    ours_ = model_.geometry.navigator(memory_);
    G4GeometryManager::GetInstance()->CloseGeometry();
    theirs_.SetWorldVolume(G4TransportationManager::GetTransportationManager()
                               ->GetNavigatorForTracking()
                               ->GetWorldVolume());
    for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
      labels_.emplace(volume, static_cast<uint32_t>(labels_.size()));
    }
  }

  Vec3d random_point() {
    const Bounds box = model_.geometry.detector_bounds().common(model_.geometry.world_bounds());
    const auto along = [&](int axis) {
      return mix<double>(box.low[axis], box.high[axis], random_.uniform());
    };
    return {along(0), along(1), along(2)};
  }
  Ray random_ray() { return {random_point(), normalized(random_.isotropic().as<double>())}; }

  [[nodiscard]] static Trace trace(const Navigator& navigator, const Ray& ray) {
    Trace trace;
    Place place = navigator.locate(Place::world(), ray.origin);
    uint8_t stalls = 0;
    for (Ray leg = ray; !place.outside() && stalls <= max_stalls;) {
      const Boundary next = navigator.next_boundary(place, leg, infinity);
      trace.push_back({navigator.volume_at(place).label, navigator.local(place, ray.origin),
                       norm(leg.at(next.distance) - ray.origin), place.nodes[0]});
      leg.origin = cross_boundary(navigator, leg, next, place, stalls);
    }
    EXPECT_TRUE(place.outside()) << "stuck " << text_of(ray);
    return trace;
  }

  Trace their_trace(const Ray& ray) {
    const Hush hush;
    Trace trace;
    const G4ThreeVector origin = to_geant4(ray.origin);
    const G4ThreeVector direction = to_geant4(ray.direction);
    const G4VPhysicalVolume* volume =
        theirs_.LocateGlobalPointAndSetup(origin, &direction, false, false);
    for (double distance = 0; volume != nullptr && trace.size() < 10'000;) {
      double safety = 0;
      const Vec3d local = from_geant4(theirs_.GetGlobalToLocalTransform().TransformPoint(origin));
      distance += theirs_.ComputeStep(origin + distance * direction, direction, 1e6, safety);
      const Stretch stretch{labels_.at(volume->GetLogicalVolume()), local, distance,
                            volume->GetCopyNo()};
      // Geant4 may stop at a surface that it only touches, and go on in the same volume.
      if (!trace.empty() && same_copy(trace.back(), stretch)) trace.pop_back();
      trace.push_back(stretch);
      theirs_.SetGeometricallyLimitedStep();
      volume =
          theirs_.LocateGlobalPointAndSetup(origin + distance * direction, &direction, true, false);
    }
    return trace;
  }

  /// The first surface that a ray meets, as a point and a normal, unless that is the world's.
  std::optional<Ray> first_surface(const Ray& ray) {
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

  /// Whether Geant4 locates points along a ray where `claim` puts them: `tolerance` inside each end
  /// of its stretches, and between the boundaries of both traces. This settles a dispute without
  /// following any ray, for G4Sphere's distances now and then miss a surface or misplace it.
  bool located_as(const Ray& ray, const Trace& claim, const Trace& rival, double tolerance) {
    std::vector<double> probes;
    std::vector<double> ends{0};
    for (const auto& stretch : claim) {
      if (stretch.end - ends.back() > 2 * tolerance) {
        probes.insert(probes.end(), {ends.back() + tolerance, stretch.end - tolerance});
      }
      ends.push_back(stretch.end);
    }
    for (const auto& stretch : rival) ends.push_back(stretch.end);
    std::ranges::sort(ends);
    for (std::size_t i = 1; i < ends.size(); ++i) {
      if (ends[i] - ends[i - 1] > tolerance) probes.push_back((ends[i - 1] + ends[i]) / 2);
    }
    return std::ranges::all_of(probes, [&](double t) {
      const auto stretch = std::ranges::upper_bound(claim, t, {}, &Stretch::end);
      const auto* found = theirs_.LocateGlobalPointAndSetup(to_geant4(ray.at(t)), nullptr, false);
      return stretch != claim.end() && found != nullptr &&
             labels_.at(found->GetLogicalVolume()) == stretch->label;
    });
  }

  void TearDown() override {
    if (rays_ > 0)
      std::cout << rays_ << " rays; Geant4 contradicts itself on " << geant4_contradicts_itself_
                << '\n';
    EXPECT_LE(geant4_contradicts_itself_, rays_ / 100);
  }

  /// To 1e-6 mm, plus the length of a ray at this `slope` within one of Geant4's surfaces. Those
  /// are 1e-9 mm thick, or 1e-9 rad for the cones that bound a sphere.
  testing::AssertionResult agree(const Ray& ray, double slope = 1) {
    const Trace ours = trace(ours_, ray);
    const Trace theirs = their_trace(ray);
    const bool sphere = std::ranges::any_of(ours, [](const Stretch& s) {
      return (*G4LogicalVolumeStore::GetInstance())[s.label]->GetSolid()->GetEntityType() ==
             "G4Sphere";
    });
    const double tolerance = 1e-6 + (sphere ? 5e-8 : 2e-9) / abs(slope);
    const auto close = [&](const Stretch& x, const Stretch& y) {
      return same_place(x, y) && abs(x.end - y.end) <= tolerance;
    };
    ++rays_;
    crossings_ += theirs.size();
    // Both ends of a short stretch are uncertain, so it may be kept on one side only.
    const Trace a = tidied(ours, tolerance);
    const Trace b = tidied(theirs, tolerance);
    if (std::ranges::equal(a, b, close) ||
        std::ranges::equal(tidied(ours, 2 * tolerance), tidied(theirs, 2 * tolerance), close)) {
      return testing::AssertionSuccess();
    }
    if (sphere && located_as(ray, ours, theirs, tolerance) &&
        !located_as(ray, theirs, ours, tolerance)) {
      ++geant4_contradicts_itself_;
      return testing::AssertionSuccess();
    }
    std::string text = text_of(ray);
    for (const Trace* one : {&a, &b}) {
      text += one == &a ? "\nours:  " : "\ntheirs:";
      for (const Stretch& s : *one)
        text += fmt::format(" {} {:.8f}", model_.labels[s.label].name, s.end);
    }
    return testing::AssertionFailure() << text;
  }

  Model model_;
  HostMemory memory_;
  Navigator ours_{};
  G4Navigator theirs_;
  Random random_{1, 0};
  std::map<const G4LogicalVolume*, uint32_t> labels_;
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
    EXPECT_LT(trace(ours_, {surface->origin, tangent}).size(), 1000U);
    ++tested;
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
    ASSERT_LE(safety, their_trace(ray).front().end * (1 + 1e-6));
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
  const Navigator in_scenes = shared.navigator(memory_);
  for (int i = 0; i < 20'000; ++i) {
    const Ray ray = random_ray();
    ASSERT_TRUE(std::ranges::equal(tidied(trace(ours_, ray), 1e-6),
                                   tidied(trace(in_scenes, ray), 1e-6),
                                   [](const Stretch& a, const Stretch& b) {
                                     return same_place(a, b) && abs(a.end - b.end) < 1e-8;
                                   }));
  }
}

INSTANTIATE_TEST_SUITE_P(, Navigation, testing::Values("solids", "hierarchy", "barrel", "testem3"),
                         [](const auto& param) { return std::string(param.param); });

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
