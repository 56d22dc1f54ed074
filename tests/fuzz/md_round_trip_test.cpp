#include <gtest/gtest.h>

#include "fuzz/dress.hpp"
#include "md/dlpoly/control.hpp"
#include "md/dlpoly/table.hpp"
#include "md/output/reference.hpp"

namespace tercet::fuzz {
namespace {

using namespace md;
using namespace md::dlpoly;
using Values = std::vector<double>;

Values values_of(Vec3d v) { return {v.x, v.y, v.z}; }

/// A molecule of A and B, in internal units, and `terms` or `blocks` that are plainly written.
Field pair_with(const Scratch& folder, const std::string& terms, const std::string& blocks) {
  return read_field(folder.write(
      "FIELD", "t\nunits internal\nmolecules 1\nm\nnummols 1\natoms 2\nA 1 0\nB 1 0\n" + terms +
                   "\nfinish\n" + blocks + "\nclose"));
}

TEST(RoundTrip, ControlInBothStyles) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const bool is_new = dress.whole(0, 1) == 1;
    const Values values = dress.reals(3, 0.001, 20);
    const std::size_t steps = dress.whole(1, 1'000'000);
    const auto put = [&](const char* key, const std::string& value, const char* unit) {
      dress.line({dress.any_case(key), value, is_new ? dress.any_case(unit) : "",
                  dress.one_of({"", "# " + dress.accents()})});
    };
    dress.line({is_new ? dress.any_case("title") : "", dress.accents()});
    put("temperature", dress.number(values[0]), "K");
    put("timestep", dress.number(values[1]), "ps");
    put("cutoff", dress.number(values[2]), "ang");
    put(is_new ? "time_run" : "steps", std::to_string(steps), "steps");
    dress.line({dress.any_case("ensemble"), dress.any_case("nve")});
    if (!is_new) dress.line({dress.any_case("finish")});

    const Control control = read_control(dress.save(folder, "a run/CONTROL"));
    const Settings& read = control.settings;
    EXPECT_EQ(control.title, Dress::accented);
    EXPECT_EQ((Values{read.ensemble.temperature, read.timestep, read.interactions.cutoff}), values);
    EXPECT_EQ(read.last_step, steps);
  });
}

TEST(RoundTrip, Field) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const std::size_t count = dress.whole(2, 9);
    const Values masses = dress.reals(count, 1, 200);
    const Values charges = dress.reals(count, -2, 2);
    const Values terms = dress.reals(4, 0.5, 500);
    dress.line({dress.accents()});
    dress.line({dress.any_case("units"), dress.any_case("internal")});
    dress.line({dress.any_case("molecules"), "1"});
    dress.line({"chain"});
    dress.line({dress.any_case("nummols"), "3"});
    dress.line({dress.any_case("atoms"), std::to_string(count)});
    for (std::size_t k = 0; k < count; ++k)
      dress.line({fmt::format("C{}", k)}, {masses[k], charges[k]});
    dress.line({dress.any_case("bonds"), "1"});
    dress.line({dress.any_case("harm"), "1", std::to_string(count)}, {terms[0], terms[1]});
    dress.line({dress.any_case("finish")});
    dress.line({dress.any_case("vdw"), "1"});
    dress.line({"C0", "C1", dress.any_case("lj")}, {terms[2], terms[3]});
    dress.line({dress.any_case("close")});

    const Field field = read_field(dress.save(folder, "a run/FIELD"));
    const Molecule& molecule = field.force_field.molecules.at(0);
    EXPECT_EQ(field.title, Dress::accented);
    ASSERT_EQ(molecule.sites.size(), count);
    for (std::size_t k = 0; k < count; ++k)
      EXPECT_EQ((Values{molecule.sites[k].mass, molecule.sites[k].charge}),
                (Values{masses[k], charges[k]}));
    const Parameters& bond = molecule.bonds.at(0).parameters;
    const Parameters& pair = field.force_field.vdw.at(0).parameters;
    EXPECT_EQ((Values{bond[0], bond[1], pair[0], pair[1]}), terms);
  });
}

TEST(RoundTrip, ConfigAndReference) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const std::size_t level = dress.whole(0, 2);
    dress.line({dress.accents()});
    dress.line({std::to_string(level), "1"});
    for (const Values& edge : {Values{32, 0, 0}, {0, 32, 0}, {0, 0, 32}}) dress.line({}, edge);
    std::vector<Values> vectors;
    for (const char* name : {"A", "B"}) {
      dress.line({name});
      for (std::size_t k = 0; k <= level; ++k)
        dress.line({}, vectors.emplace_back(dress.reals(3, -15, 15)));
    }

    Job job{.folder = folder.path() / "a run"};
    job.system.field = pair_with(folder, "", "").force_field;
    const Config config = read_config(dress.save(folder, "a run/REFERENCE"), job.system.field,
                                      AtomOrder::by_index, true);
    EXPECT_EQ(config.title, Dress::accented);
    job.system.configuration = config.configuration;
    job.schedule.defects.emplace();
    const Lattice lattice = output::read_baselines(job).references.at(0).lattice;
    for (std::size_t atom = 0; atom < 2; ++atom) {
      const std::size_t first = atom * (level + 1);
      EXPECT_EQ(values_of(config.configuration.positions.at(atom)), vectors[first]);
      EXPECT_EQ(values_of(32. * lattice.fractions.at(atom)), vectors[first]);
      if (level == 0) continue;
      EXPECT_EQ(values_of(config.configuration.velocities.at(atom)), vectors[first + 1]);
    }
  });
}

TEST(RoundTrip, Table) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const std::size_t points = dress.whole(5, 40);
    const double spacing = dress.real(0.01, 1);
    dress.line({dress.accents()});
    dress.line({dress.number(spacing), dress.number(100), std::to_string(points)});
    dress.line({"B", "A"});
    const Values energy = dress.column(points, -1e3, 1e3);
    const Values virial = dress.column(points, -1e3, 1e3);

    ForceField field = pair_with(folder, "", "vdw 1\nA B tab").force_field;
    read_table(dress.save(folder, "a run/TABLE"), field, 1);
    EXPECT_EQ(field.vdw[0].table.spacing, spacing);
    EXPECT_EQ(field.vdw[0].table.energy, energy);
    EXPECT_EQ(field.vdw[0].table.virial, virial);
  });
}

TEST(RoundTrip, MetalTable) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    dress.line({dress.accents()});
    dress.line({"3"});
    const auto write = [&](const char* heading, const char* names) {
      const std::size_t points = dress.whole(5, 40);
      dress.line({dress.any_case(heading), names, std::to_string(points)}, {0.5, 6});
      return dress.column(points, -1e3, 1e3);
    };
    const std::vector written{write("pair", "A A"), write("dens", "A"), write("embed", "A")};

    ForceField field = pair_with(folder, "", "metal 1\nA A eam").force_field;
    read_metal_table(dress.save(folder, "a run/TABEAM"), field, {}, 1);
    const Metal& metal = field.many_body.metal;
    EXPECT_EQ((std::vector{metal.pairs.at(0).energy.values, metal.pairs[0].densities[0][0].values,
                           metal.embeddings.at(0).energy.values}),
              written);
  });
}

TEST(RoundTrip, BondTable) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const Values energies = dress.reals(dress.whole(5, 40), -1e3, 1e3);
    dress.line({"#", dress.accents()});
    dress.line({"#", dress.number(0.25 * static_cast<double>(energies.size())),
                std::to_string(energies.size())});
    dress.line({"#", "A", "B"});
    double length = 0;
    for (const double energy : energies) {
      length += 0.25;
      dress.line({}, {length, energy, -length});
    }

    ForceField field = pair_with(folder, "bonds 1\ntab 1 2", "").force_field;
    read_bonded_tables({}, [&](const auto& name) { return dress.save(folder, name); }, field, 1);
    EXPECT_EQ(field.bonded_tables.at(0).energy.values, energies);
    EXPECT_EQ(field.bonded_tables[0].slope.values, Values(energies.size(), 1));
  });
}

}  // namespace
}  // namespace tercet::fuzz
