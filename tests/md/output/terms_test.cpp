#include "md/output/terms.hpp"

#include <gtest/gtest.h>

#include <map>

#include "support.hpp"

namespace tercet::md::output {
namespace {

TEST(Terms, AreThoseOfTheForceFieldInItsUnit) {
  dlpoly::Job job = test_job();
  Sample sample = test_sample(0);
  sample.metal.energy = 200;
  sample.tersoff.energy = 300;
  sample.three_body.energy = 400;
  sample.four_body.energy = 500;
  sample.shells.energy = 600;
  sample.tethers.energy = 700;
  sample.external.energy = 800;
  sample.pmf_virial = 900;
  sample.shell_temperature = 10;
  using Values = std::map<std::string, double>;
  const auto values = [&] {
    Values found;
    for (const Quantity& term : terms_of(job.system.field))
      found[term.key] = record_of_terms(job, sample).values[term.column];
    return found;
  };
  EXPECT_EQ(values(), Values());

  ForceField& field = job.system.field;
  field.many_body.tersoff.types.resize(1);
  field.many_body.four_body.resize(1);
  field.molecules[1].shells.resize(1);
  field.external.emplace();
  Values wanted{{"vdw_energy", 1},   {"tersoff_energy", 3},     {"four_body_energy", 5},
                {"shell_energy", 6}, {"shell_temperature", 10}, {"external_energy", 8}};
  EXPECT_EQ(values(), wanted);

  field.many_body.metal.pairs.resize(1);
  field.many_body.three_body.resize(1);
  field.molecules[0].tethers.resize(1);
  field.molecules[0].pmf.emplace();
  wanted.merge(Values{
      {"metal_energy", 2}, {"three_body_energy", 4}, {"tether_energy", 7}, {"pmf_virial", 9}});
  EXPECT_EQ(values(), wanted);
}

}  // namespace
}  // namespace tercet::md::output
