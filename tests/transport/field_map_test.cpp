// Paths through field maps, against exact helices, a fine integration and Geant4.
#include <fmt/format.h>

#include "core/errors.hpp"
#include "scratch.hpp"
#include "transport/exits.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

/// What the documentation promises of a path, relative to its length or to the angle turned.
constexpr double accuracy = 1e-5;

/// Signed, in 1 / (mm T).
double curvature_of(Particle particle, double energy) {
  return (particle == Particle::positron ? 0.299792458 : -0.299792458) /
         std::sqrt(energy * (energy + 2 * electron_mass));
}

/// After `length` on the helix whose direction turns at direction x bend.
Ray on_helix(const Ray& start, Vec3d bend, double length) {
  const double rate = norm(bend);
  const Vec3d axis = normalized(bend);
  const Vec3d along = dot(start.direction, axis) * axis;
  const Vec3d across = start.direction - along;
  const Vec3d inward = cross(start.direction, axis);
  const double sine = std::sin(rate * length);
  const double cosine = std::cos(rate * length);
  return {start.origin + length * along + (sine / rate) * across + ((1 - cosine) / rate) * inward,
          along + cosine * across + sine * inward};
}

Bounds cube(double half) { return {{-half, -half, -half}, {half, half, half}}; }

FieldMap uniform_map(GridKind kind, Vec3d tesla, Bounds box, uint32_t points = 21) {
  const bool axial = kind == GridKind::cylindrical;
  if (axial) box = {{0, 0, box.low.z}, {1.5 * box.high.x, 0, box.high.z}};
  FieldMap map{kind, box, {points, axial ? 1 : points, points}};
  map.points.assign(std::size_t{points} * map.size.y * points, {tesla.as<float>()});
  return map;
}

std::shared_ptr<const Fields> everywhere(FieldMap map) {
  return std::make_shared<Fields>(Fields{{std::move(map)}});
}

struct Uniform {
  GridKind kind;
  Vec3d tesla;
};
constexpr std::array uniforms{Uniform{GridKind::cartesian, {0, 0, 2}},
                              Uniform{GridKind::cartesian, {0.6, -0.8, 1.5}},
                              Uniform{GridKind::cylindrical, {0, 0, -2}}};

/// A charge in a map, which flies as it does in a step but loses no energy.
class Walker {
 public:
  Walker(const Geometry& geometry, const FieldMap& map, Particle particle, float energy, Ray start)
      : navigator_(geometry.navigator(memory_)),
        grid_(map.grid(memory_)),
        particle_(particle),
        energy_(energy),
        here_(start),
        place_(navigator_.locate(Place::world(), start.origin)) {}

  /// Goes on until the path is `total` long, or to a boundary. Says whether it crossed one.
  bool walk(double total) {
    while (length_ < (1 - 1e-7) * total) {
      const MappedPath path(grid_, particle_, energy_, here_.origin);
      const Flight flight = CurvedFlight(path, {here_.origin, here_.direction.as<float>(), 0},
                                         static_cast<float>(total - length_))
                                .fly(navigator_, place_, Settings{}.max_substeps);
      length_ += flight.length;
      here_ = {flight.position(), flight.direction.as<double>()};
      if (!flight.crosses) continue;
      here_.origin = cross_boundary(navigator_, flight.last_leg, flight.end, place_, stalls_);
      return true;
    }
    return false;
  }

  [[nodiscard]] const Ray& here() const { return here_; }
  [[nodiscard]] double length() const { return length_; }

 private:
  HostMemory memory_;
  Navigator navigator_;
  FieldGrid grid_;
  Particle particle_;
  float energy_;
  Ray here_;
  Place place_;
  uint8_t stalls_ = 0;
  double length_ = 0;
};

/// A cube, in which all beyond x = `wall` is a daughter if that is given.
Geometry hall(double half, std::optional<double> wall = std::nullopt) {
  Geometry geometry;
  std::vector<Daughter> daughters;
  if (wall) {
    const Solid block = geometry.solids().box({(half - *wall) / 2, half, half});
    daughters.push_back({geometry.add_volume(block, 1, {}), {{(half + *wall) / 2, 0, 0}}});
  }
  geometry.add_volume(geometry.solids().box({half, half, half}), 0, daughters);
  geometry.close();
  return geometry;
}

TEST(UniformMap, GivesTheExactHelixOverFiftyTurns) {
  double worst = 0;
  for (const auto& [kind, tesla] : uniforms) {
    for (const float energy : {0.01F, 1.F, 100.F, 1e4F}) {
      for (const double pitch : {0.0, 0.02, 0.7, -0.999}) {
        const Particle particle = pitch > 0 ? Particle::positron : Particle::electron;
        SCOPED_TRACE(fmt::format("Bz {}, {} MeV, pitch {}", tesla.z, energy, pitch));
        const Vec3d bend = curvature_of(particle, energy) * tesla;
        const double total = 100 * pi / norm(bend);
        const Geometry geometry = hall(2 * total);
        const FieldMap map = uniform_map(kind, tesla, cube(2 * total));
        const Ray start{{0.1, -0.2, 0.3}, {std::sqrt(1 - pitch * pitch), 0, pitch}};
        Walker walker(geometry, map, particle, energy, start);
        for (const double share : {1e-5, 0.01, 0.3, 1.0}) {
          ASSERT_FALSE(walker.walk(share * total));
          const Ray exact = on_helix(start, bend, walker.length());
          const double miss = norm(walker.here().origin - exact.origin) / walker.length();
          EXPECT_LT(miss, accuracy);
          EXPECT_LT(norm(walker.here().direction - exact.direction),
                    2e-7 + accuracy * norm(bend) * walker.length());
          worst = std::max(worst, miss);
        }
      }
    }
  }
  std::cout << "largest miss " << worst << " of the length\n";
}

// In the shallow dips, the field turns the track back just after it has crossed.
TEST(UniformMap, CrossesAWallTwiceInEachTurn) {
  constexpr int turns = 10;
  for (const auto& [kind, tesla] : {uniforms[0], uniforms[2]}) {
    for (const float energy : {1.F, 30.F, 1000.F}) {
      for (const double reach : {0.0, 0.6, 0.99}) {
        SCOPED_TRACE(fmt::format("Bz {}, {} MeV, wall at {}", tesla.z, energy, reach));
        const Vec3d bend = curvature_of(Particle::electron, energy) * tesla;
        const double radius = 0.8 / norm(bend);
        const double total = 2 * pi * turns / norm(bend);
        const Geometry geometry = hall(total, reach * radius);
        const FieldMap map = uniform_map(kind, tesla, cube(total));
        const Ray start{{-radius, 0, 0}, {0, bend.z > 0 ? 0.8 : -0.8, 0.6}};
        Walker walker(geometry, map, Particle::electron, energy, start);
        int crossings = 0;
        while (walker.walk(total)) {
          ASSERT_LE(++crossings, 2 * turns);
          EXPECT_NEAR(walker.here().origin.x, reach * radius, 1e-7);
          EXPECT_EQ(walker.here().direction.x > 0, crossings % 2 == 1);
          EXPECT_LT(norm(walker.here().origin - on_helix(start, bend, walker.length()).origin),
                    accuracy * walker.length() + crossings * double{crossing_tolerance});
        }
        EXPECT_EQ(crossings, 2 * turns);
      }
    }
  }
}

// The field jumps at the edges, and eight points say nothing of where to look for it.
TEST(UniformMap, OfOneCellBendsATrackThatClipsItsCorner) {
  const Geometry geometry = hall(1e4);
  const FieldMap map = uniform_map(GridKind::cartesian, {0, 1, 0}, cube(500), 2);
  const double rate = curvature_of(Particle::positron, 3000);
  const double slope = pi / 4;
  for (int depth = 50; depth < 700; depth += 13) {
    // It goes in by the face x = -500 and out by z = 500, and turns towards z.
    const Ray entry{{-500, 0, 500.0 - depth}, {std::cos(slope), 0, std::sin(slope)}};
    Walker walker(geometry, map, Particle::positron, 3000, {entry.at(-2000), entry.direction});
    walker.walk(5000);
    EXPECT_NEAR(std::acos(walker.here().direction.x), std::acos(std::cos(slope) - rate * depth),
                path_tolerance)
        << depth;
  }
}

/// A solenoid with a thick winding. On its axis the field is that of a sheet of current of this
/// radius, and everywhere it is the curl of `potential` in azimuth.
struct Solenoid {
  double tesla = 2, radius = 150, half_length = 200;

  [[nodiscard]] double potential(Vec3d p) const {
    const double r = std::hypot(p.x, p.y);
    const double s = square(radius) + r * r;
    const auto end = [&](double z) { return z / std::sqrt(s + z * z); };
    return tesla * square(radius) * r / (4 * s) * (end(p.z + half_length) - end(p.z - half_length));
  }

  Vec3d operator()(Vec3d p) const {
    const double r2 = p.x * p.x + p.y * p.y;
    const double s = square(radius) + r2;
    const auto end = [&](double z) {
      const double inverse = 1 / std::sqrt(s + z * z);
      const double cubed = inverse * inverse * inverse;
      return Vec3d{-p.x * cubed, -p.y * cubed,
                   z * (2 * square(radius / s) * inverse - r2 / s * cubed)};
    };
    return (tesla * square(radius) / 4) * (end(p.z + half_length) - end(p.z - half_length));
  }
};

constexpr Solenoid solenoid;

Vec3d off_axis(Vec3d p) { return solenoid(p - Vec3d{20, 0, 0}); }

/// By the midpoint rule, in steps of 10 um.
Ray integrated(Ray ray, const FieldFunction& field, double curvature, double length) {
  const auto steps = static_cast<int>(std::ceil(length / 0.01));
  const double h = length / steps;
  for (int i = 0; i < steps; ++i) {
    const Vec3d bend = curvature * field(ray.at(h / 2));
    const Vec3d middle = ray.direction + (h / 2) * cross(ray.direction, bend);
    ray = {ray.origin + h * middle, normalized(ray.direction + h * cross(middle, bend))};
  }
  return ray;
}

TEST(SolenoidMap, GivesThePathOfAFineIntegration) {
  const Geometry geometry = hall(700);
  for (const auto& [field, tolerance] :
       {std::pair<FieldFunction, double>{solenoid, 1e-5}, {off_axis, 2e-3}}) {
    const SampledField sampled = sample_field(field, cube(700), {}, tolerance, 1U << 23U);
    HostMemory memory;
    const FieldGrid grid = sampled.map.grid(memory);
    const FieldFunction mapped = [&](Vec3d p) { return grid.at(p.as<float>()).as<double>(); };
    Random random(5, 0);
    double worst = 0;
    for (int i = 0; i < 24; ++i) {
      const float energy = std::array{20.F, 100.F, 2000.F}.at(static_cast<std::size_t>(i % 3));
      const double curvature = curvature_of(Particle::electron, energy);
      const Ray start{{30, 10, -40}, normalized(random.isotropic().as<double>())};
      Walker walker(geometry, sampled.map, Particle::electron, energy, start);
      ASSERT_FALSE(walker.walk(600));
      const double turned = abs(curvature) * sampled.peak * walker.length();
      const auto miss = [&](const FieldFunction& reference) {
        const Ray fine = integrated(start, reference, curvature, walker.length());
        return std::max(norm(walker.here().direction - fine.direction),
                        norm(walker.here().origin - fine.origin) / walker.length());
      };
      // Each leg rounds the direction to FP32, and in a fine map there are many.
      const double rounding = 2e-7 * std::sqrt(walker.length() / grid.stride);
      // A coarse map has kinks between its cells, which the rule smooths over.
      const double own_miss = miss(mapped);
      EXPECT_LT(own_miss, (accuracy + tolerance / 10) * turned + rounding) << i;
      EXPECT_LT(miss(field), (accuracy + tolerance) * turned + rounding) << i;
      worst = std::max(worst, own_miss / turned);
    }
    std::cout << "largest miss " << worst << " of the angle at the peak field\n";
  }
}

double error_at(const FieldGrid& grid, const FieldFunction& field, Vec3d p) {
  return norm(grid.at(p.as<float>()).as<double>() - field(p));
}

/// At other points than those that `sample_field` tries, and more of them.
double largest_error(const FieldGrid& grid, const FieldFunction& field, double half) {
  Random random(7, 0);
  const auto within = [&] { return mix<double>(-half, half, random.uniform()); };
  double largest = 0;
  for (int i = 0; i < 1'000'000; ++i) {
    const Vec3d p{within(), within(), within()};
    largest = std::max(largest, error_at(grid, field, (i % 2 == 0 ? 1 : 0.3) * p));
  }
  return largest;
}

TEST(SampleField, ReportsTheErrorThatOtherPointsFind) {
  struct Case {
    FieldFunction field;
    double tolerance;
    std::size_t most_points;
    bool reached;
  };
  for (const auto& [field, tolerance, most_points, reached] :
       {Case{solenoid, 1e-2, 1U << 22U, true}, Case{solenoid, 1e-4, 1U << 22U, true},
        Case{off_axis, 1e-2, 1U << 22U, true}, Case{off_axis, 1e-4, 50'000, false}}) {
    SCOPED_TRACE(tolerance);
    const SampledField sampled = sample_field(field, cube(700), {}, tolerance, most_points);
    HostMemory memory;
    const FieldGrid grid = sampled.map.grid(memory);
    EXPECT_NEAR(sampled.peak, solenoid({0, 0, 0}).z, 1e-3);
    EXPECT_LE(sampled.map.points.size(), most_points);
    EXPECT_EQ(sampled.largest_error <= tolerance * sampled.peak, reached);
    EXPECT_NEAR(error_at(grid, field, sampled.worst_position) / sampled.largest_error, 1, 1e-3);
    EXPECT_NEAR(largest_error(grid, field, 700) / sampled.largest_error, 1, 0.2);
    EXPECT_LT(sampled.rms_error, sampled.largest_error);
  }
}

TEST(SampleField, IsCylindricalOnlyForAFieldWithThatSymmetry) {
  const auto sampled = [](const FieldFunction& field) {
    const SampledField result = sample_field(field, cube(700), {}, 0.02, 1U << 22U);
    HostMemory memory;
    EXPECT_LT(largest_error(result.map.grid(memory), field, 700), 0.025 * result.peak);
    return std::pair{result.map.kind, result.uniform};
  };
  const auto toroid = [](Vec3d p) { return (300 / (1e4 + dot(p, p))) * Vec3d{-p.y, p.x, 0}; };
  const auto quadrupole = [](Vec3d p) { return 1e-3 * Vec3d{p.y, p.x, 0}; };
  const auto dipole = [](Vec3d) { return Vec3d{0, 1, 0}; };
  EXPECT_EQ(sampled(solenoid), std::pair(GridKind::cylindrical, false));
  EXPECT_EQ(sampled(toroid), std::pair(GridKind::cylindrical, false));
  EXPECT_EQ(sampled(off_axis), std::pair(GridKind::cartesian, false));
  EXPECT_EQ(sampled(quadrupole), std::pair(GridKind::cartesian, false));
  EXPECT_EQ(sampled(dipole), std::pair(GridKind::cartesian, true));
}

TEST(SampleField, RefusesAFieldThatIsNotFinite) {
  const auto root = [](Vec3d p) { return Vec3d{0, 0, std::sqrt(p.x + 600)}; };
  EXPECT_THROW(sample_field(root, cube(700), {}, 0.01, 1000), InputError);
}

/// Tubes about the z axis, in a world that is a cube of half-side 700 mm.
struct Tube {
  const char* material;
  double inner, outer, from, to;
};

Model tubes(const char* medium, const std::vector<Tube>& parts) {
  std::string solids;
  std::string volumes;
  std::string placements;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const auto [material, inner, outer, from, to] = parts[i];
    solids += fmt::format(R"(<tube name="s{}" rmin="{}" rmax="{}" z="{}" deltaphi="2*pi"/>)", i,
                          inner, outer, to - from);
    volumes += fmt::format(
        R"(<volume name="v{0}"><materialref ref="{1}"/><solidref ref="s{0}"/></volume>)", i,
        material);
    placements +=
        fmt::format(R"(<physvol><volumeref ref="v{0}"/><position name="p{0}" z="{1}"/></physvol>)",
                    i, (from + to) / 2);
  }
  const Scratch scratch;
  return load_gdml(scratch.write("tubes.gdml", fmt::format(R"(<gdml>
    <solids><box name="all" x="1400" y="1400" z="1400"/>{}</solids><structure>{}
    <volume name="world"><materialref ref="{}"/><solidref ref="all"/>{}</volume>
    </structure><setup name="Default" version="1"><world ref="world"/></setup></gdml>)",
                                                           solids, volumes, medium, placements)));
}

constexpr const char* vacuum = "G4_Galactic";

using MappedField = OnEachDevice;

TEST_P(MappedField, ACoilLeavesWhereTheExactHelixDoes) {
  const Model model = tubes(vacuum, {{vacuum, 0, 100, -300, 300}});
  for (const auto& [kind, tesla] : {uniforms[0], uniforms[2]}) {
    for (const auto& [energy, pitch] : {std::pair{1.0, 0.7}, {30.0, 0.05}, {150.0, 0.3}}) {
      const Ray start{{99, 0, -600}, {std::sqrt(1 - pitch * pitch), 0, pitch}};
      const Settings settings{.gun = {Particle::positron, energy, start.origin, start.direction},
                              .maps = everywhere(uniform_map(kind, tesla, cube(710))),
                              .events = 1};
      const std::vector<Exit> exits = exits_of(model, settings, device());
      ASSERT_EQ(exits.size(), 1U);
      const Vec3d bend = curvature_of(Particle::positron, energy) * tesla;
      const double length = 1300 / pitch;
      const double crossings = norm(bend) * length / pi;
      const Ray exact = on_helix(start, bend, length);
      EXPECT_LT(norm(exits[0].position - exact.origin),
                accuracy * length + crossings * crossing_tolerance)
          << energy;
      EXPECT_LT(norm(exits[0].direction - exact.direction), 2 * accuracy * norm(bend) * length)
          << energy;
    }
  }
}

TEST_P(MappedField, ASolenoidConservesCanonicalAngularMomentum) {
  const Model model = tubes(vacuum, {{vacuum, 50, 200, -100, 300}});
  const auto maps = everywhere(sample_field(solenoid, cube(710), {}, 1e-5, 1U << 23U).map);
  for (const auto& [particle, energy] :
       {std::pair{Particle::electron, 80.0}, {Particle::positron, 500.0}}) {
    const Settings settings{.gun = {particle, energy, {90, 0, 20}}, .maps = maps, .events = 300};
    const double curvature = curvature_of(particle, energy);
    // Over the momentum, in mm. It changes by tens of mm without the potential's part.
    const auto canonical = [&](Vec3d p, Vec3d direction) {
      return cross(p, direction).z + curvature * std::hypot(p.x, p.y) * solenoid.potential(p);
    };
    const Source source = make_source(settings);
    const std::vector<Exit> exits = exits_of(model, settings, device());
    ASSERT_EQ(exits.size(), settings.events);
    double worst = 0;
    for (uint32_t i = 0; i < settings.events; ++i) {
      const double before = canonical(source.position, source.direction_in(i).as<double>());
      worst = std::max(worst, abs(canonical(exits[i].position, exits[i].direction) - before));
    }
    std::cout << "largest change " << worst << " mm\n";
    EXPECT_LT(worst, accuracy * 1400);
  }
}

TEST_P(MappedField, EachVolumeIsInItsOwnField) {
  const Model model = tubes(vacuum, {{vacuum, 0, 600, -300, -100}, {vacuum, 0, 600, 0, 100}});
  const auto along_y = [](double tesla) {
    return uniform_map(GridKind::cartesian, {0, tesla, 0}, cube(710), 2);
  };
  const Settings settings{
      .gun = {Particle::electron, 300, {0, 0, -600}, Vec3d{0, 0, 1}},
      .maps = std::make_shared<Fields>(Fields{{{}, along_y(2), along_y(-0.5)}, {1, 2, 0}}),
      .events = 1};
  const std::vector<Exit> exits = exits_of(model, settings, device());
  ASSERT_EQ(exits.size(), 1U);
  EXPECT_NEAR(exits[0].direction.x, -curvature_of(Particle::electron, 300) * (2 * 200 - 0.5 * 100),
              accuracy);
}

TEST_P(MappedField, AShowerInASolenoidAgreesWithGeant4) {
  std::vector<Tube> parts{{"G4_Pb", 40, 41, -100, 100}, {"G4_Si", 100, 105, -300, 300}};
  for (int i = 0; i < 4; ++i) {
    parts.push_back({"G4_Al", 300, 360, 250. * i - 500, 250. * i - 250});
    parts.push_back({"G4_Al", 90. * i, 90. * i + 90, 500, 560});
  }
  const Model model = tubes("G4_AIR", parts);
  Settings settings{.gun = {Particle::electron, 50, {20, 0, 50}}, .events = 25'000};
  const PeerResults geant4 = run_geant4(settings, {.field = solenoid});

  const auto volumes_that_differ = [&](const Results& results) {
    std::vector<std::string> differing;
    for (const auto& [name, ours] : results.volumes) {
      const Estimate theirs = geant4.volumes.at(name);
      const double error = std::hypot(ours.error, theirs.error);
      const std::string line = fmt::format("{}: {:.4f} against {:.4f} +- {:.4f} MeV", name,
                                           ours.mean, theirs.mean, error);
      std::cout << line << '\n';
      if (abs(ours.mean - theirs.mean) > 3.5 * error + 0.01 * theirs.mean)
        differing.push_back(line);
    }
    return differing;
  };
  settings.maps = everywhere(sample_field(solenoid, cube(710), {}, 1e-3, 1U << 23U).map);
  const Results mapped = run(model, settings, device());
  EXPECT_EQ(volumes_that_differ(mapped), std::vector<std::string>{});
  for (const Kills& kills : mapped.kills) EXPECT_EQ(kills.fault, Fault::looping) << kills.volume;

  settings.maps = nullptr;
  settings.field = solenoid({0, 0, 0});
  settings.events = 5000;
  EXPECT_GT(volumes_that_differ(run(model, settings, device())).size(), parts.size() / 2);
}

TERCET_ON_EACH_DEVICE(MappedField);

}  // namespace
}  // namespace tercet::transport
