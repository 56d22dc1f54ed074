// The solids that navigator_test.cpp follows rays through, one at a time and in whole showers.
#include <G4Box.hh>
#include <G4LogicalVolumeStore.hh>

#include "core/errors.hpp"
#include "geant4_peer.hpp"
#include "ray_comparison.hpp"
#include "transport/geant4/import_solids.hpp"
#include "transport/geant4/vectors.hpp"
#include "transport/geometry/composed_solids.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

constexpr std::array files{"rare_solids.gdml", "degenerate_solids.gdml"};

using ShowersInRareSolids = OnEachDevice;

TEST_P(ShowersInRareSolids, AgreeWithGeant4AndNeverStick) {
  for (const auto& [file, tesla] : {std::pair{files[0], 0.0}, {files[1], 1.0}}) {
    const Model model = load_gdml(data_file(file));
    Settings settings{
        .gun = {Particle::electron, 60, {1, 3, 2}}, .field = {0, tesla, 0}, .events = 30'000};
    const PeerResults geant4 = run_geant4(settings);
    settings.events *= 2;
    const Results results = run(model, settings, device());
    double sum = 0;
    std::size_t terms = 0;
    for (const auto& [name, ours] : results.volumes) {
      const Estimate theirs = geant4.volumes.at(name);
      const double error = std::hypot(ours.error, theirs.error);
      EXPECT_NEAR(ours.mean, theirs.mean, 4.5 * error) << name << " in " << file;
      if (error == 0) continue;
      sum += square((ours.mean - theirs.mean) / error);
      ++terms;
    }
    std::cout << "chi-square " << sum << " in " << terms << " volumes\n";
    EXPECT_GT(terms, 35U);
    EXPECT_TRUE(plausible_chi_square(sum, terms));
    for (const Kills& kills : results.kills) EXPECT_EQ(kills.fault, Fault::looping) << kills.volume;
  }
}

TERCET_ON_EACH_DEVICE(ShowersInRareSolids);

Vec3d point_around(const Bounds& box, double margin, Random& random) {
  const auto along = [&](int axis) {
    return mix<double>(box.low[axis] - margin, box.high[axis] + margin, random.uniform());
  };
  return {along(0), along(1), along(2)};
}

void check_safety(const G4VSolid& theirs) {
  SCOPED_TRACE(theirs.GetName());
  SolidStore store;
  const Solid solid = import_solid(theirs, store);
  HostMemory memory;
  const SolidsView ours = store.view(memory);
  Random random(2, 0);
  // Outside and inside. Scattering feels the safety only within a few millimetres of a boundary.
  std::array<double, 2> our_sums{};
  std::array<double, 2> their_sums{};
  for (int i = 0; i < 20'000; ++i) {
    const Vec3d p = point_around(solid.bounds, 3, random);
    const double distance = ours.signed_distance(solid.id, p);
    const bool inside = distance < 0;
    const Ray away{p, normalized(random.isotropic().as<double>())};
    const double reach =
        inside ? ours.distance_to_leave(solid.id, away) : ours.distance_to_enter(solid.id, away);
    ASSERT_LE(abs(distance), reach * (1 + 1e-9)) << text_of(away);
    ASSERT_EQ(theirs.Inside(to_geant4(p)), inside ? kInside : kOutside) << text_of(away);
    our_sums[inside ? 1 : 0] += lesser(abs(distance), 3.);
    their_sums[inside ? 1 : 0] +=
        lesser(inside ? theirs.DistanceToOut(to_geant4(p)) : theirs.DistanceToIn(to_geant4(p)), 3.);
  }
  // Outside both operands of an intersection, Geant4 takes the nearer and we take the farther.
  if (theirs.GetEntityType() == "G4IntersectionSolid") {
    EXPECT_GE(our_sums[0], their_sums[0]);
  } else {
    EXPECT_NEAR(our_sums[0] / their_sums[0], 1, 0.05) << "outside";
  }
  EXPECT_NEAR(our_sums[1] / their_sums[1], 1, 0.05) << "inside";
}

TEST(RareSolids, EachSafetyIsALowerBoundAndCloseToGeant4s) {
  for (const char* file : files) {
    load_gdml(data_file(file));
    for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
      check_safety(*volume->GetSolid());
    }
  }
}

TEST(RareSolids, OnlyTheyNeedTheWholeRepertoire) {
  const auto repertoire = [](auto make) {
    Geometry geometry;
    geometry.add_volume(make(geometry.solids()), 0, {});
    geometry.close();
    return geometry.repertoire();
  };
  const auto ring = [](SolidStore& store) { return store.torus({0, 1, 3, {}}); };
  const auto cube = [](SolidStore& store) { return store.operand(store.box({1, 1, 1})); };
  EXPECT_EQ(repertoire(ring), Repertoire::any);
  EXPECT_EQ(repertoire([&](SolidStore& s) {
              return s.boolean(combine(Boolean::unite, cube(s), s.operand(ring(s))));
            }),
            Repertoire::any);
  EXPECT_EQ(repertoire([&](SolidStore& s) { return s.boolean(scaled(cube(s), {1, 2, 0.5})); }),
            Repertoire::any);
  EXPECT_EQ(repertoire([&](SolidStore& s) { return s.boolean(multi_union(s, {cube(s)})); }),
            Repertoire::any);
  EXPECT_EQ(repertoire([](SolidStore& s) { return ellipsoid(s, {1, 2, 3}, -3, 3); }),
            Repertoire::classic);
  EXPECT_EQ(load_gdml(data_file("solids.gdml")).geometry.repertoire(), Repertoire::classic);
}

TEST(RareSolids, ASubclassOfAnotherTypeIsRefused) {
  struct Crystal : G4Box {
    using G4Box::G4Box;
    [[nodiscard]] G4GeometryType GetEntityType() const override { return "Crystal"; }
  };
  SolidStore store;
  EXPECT_THROW(import_solid(Crystal("quartz", 1, 2, 3), store), InputError);
}

// Geant4 11.4 misses the surface beyond 180 degrees of such a torus.
TEST(Torus, WithANegativeStartIsMetAllAlong) {
  SolidStore store;
  const Solid bend = store.torus({0, 5, 30, Wedge::from_angles(-40 * pi / 180, 250 * pi / 180)});
  HostMemory memory;
  const SolidsView solids = store.view(memory);
  for (int degree = -40; degree < 320; ++degree) {
    const double angle = (degree + 0.5) * pi / 180;
    const Ray ray{{0, 0, 3}, {std::cos(angle), std::sin(angle), 0}};
    const double distance = solids.distance_to_enter(bend.id, ray);
    ASSERT_TRUE(degree < 210 ? abs(distance - 26) < 1e-12 : distance == infinity) << degree;
  }
}

/// The cube |x|, |y|, |z| < half, with each face cut into unit squares.
std::vector<Triangle> tiled_cube(int half) {
  std::vector<Triangle> triangles;
  const std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (std::size_t face = 0; face < 6; ++face) {
    const double sign = face < 3 ? 1 : -1;
    const Vec3d u = sign * axes[(face + 1) % 3];
    const Vec3d v = axes[(face + 2) % 3];
    for (int i = -half; i < half; ++i) {
      for (int j = -half; j < half; ++j) {
        const Vec3d corner = sign * half * axes[face % 3] + 1. * i * u + 1. * j * v;
        triangles.push_back({corner, corner + u, corner + u + v});
        triangles.push_back({corner, corner + u + v, corner + v});
      }
    }
  }
  return triangles;
}

TEST(Mesh, NoRaySlipsThroughAVertexOrAnEdge) {
  constexpr double half = 40;
  SolidStore store;
  const Solid mesh = store.mesh(tiled_cube(static_cast<int>(half)), false);
  const Box cube{{half, half, half}};
  HostMemory memory;
  const SolidsView solids = store.view(memory);
  Random random(3, 0);
  const auto on_grid = [&] {
    const Vec3d p = point_around(mesh.bounds, -1, random);
    return 0.5 * Vec3d{std::round(2 * p.x), std::round(2 * p.y), std::round(2 * p.z)};
  };
  for (int i = 0; i < 50'000; ++i) {
    const Vec3d start = on_grid();
    const Vec3d aim = i % 4 == 0 ? start : on_grid();
    const Ray ray{start, normalized(Vec3d{half, aim.y, aim.z} - start)};
    const double exit = cube.distance_to_leave(ray);
    ASSERT_NEAR(solids.signed_distance(mesh.id, start), cube.signed_distance(start), 1e-12);
    ASSERT_NEAR(solids.distance_to_leave(mesh.id, ray), exit, 1e-10) << text_of(ray);
    ASSERT_NEAR(solids.distance_to_enter(mesh.id, {ray.at(exit + 7), -ray.direction}), 7, 1e-10);
  }
}

/// Cubes of side 1 on a lattice of pitch 2, of `side` to an edge.
std::vector<Csg> lattice(SolidStore& store, int side) {
  const Csg cube = store.operand(store.box({0.5, 0.5, 0.5}));
  std::vector<Csg> parts;
  for (int i = 0; i < side * side * side; ++i) {
    const Vec3<int> cell{i % side, i / side % side, i / side / side};
    parts.push_back(placed(cube, {2. * cell.as<double>()}));
  }
  return parts;
}

TEST(MultiUnion, HoldsAsManyPartsAsTheStackAllows) {
  SolidStore store;
  const Solid all = store.boolean(multi_union(store, lattice(store, 31)));
  EXPECT_THROW(multi_union(store, lattice(store, 32)), InputError);
  HostMemory memory;
  const SolidsView solids = store.view(memory);
  Random random(4, 0);
  for (int i = 0; i < 50'000; ++i) {
    const Vec3d p = point_around(all.bounds, 0, random);
    const Vec3d offset{std::remainder(p.x, 2), std::remainder(p.y, 2), std::remainder(p.z, 2)};
    const bool inside = largest_of(absolute(offset)) < 0.5;
    ASSERT_EQ(solids.contains(all.id, p), inside);
    const Ray ray{p, {1, 0, 0}};
    if (inside) {
      ASSERT_NEAR(solids.distance_to_leave(all.id, ray), 0.5 - offset.x, 1e-12);
    } else if (greater(abs(offset.y), abs(offset.z)) < 0.5) {
      ASSERT_NEAR(solids.distance_to_enter(all.id, ray), (offset.x < 0 ? -0.5 : 1.5) - offset.x,
                  1e-12);
    } else {
      ASSERT_EQ(solids.distance_to_enter(all.id, ray), infinity);
    }
  }
}

}  // namespace
}  // namespace tercet::transport
