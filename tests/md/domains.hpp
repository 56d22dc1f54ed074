// Every rank also runs the whole system alone, and compares its block with that. One rank sends its
// halo to itself.
#pragma once

#include <unistd.h>

#include "core/comm/world.hpp"
#include "md/support.hpp"

namespace tercet::md {

/// The largest difference from the same atoms of `whole`, over the r.m.s. of that.
inline double mismatch(const Frame& block, const Frame& whole,
                       std::vector<Vec3d> Frame::* vectors) {
  double most = 0;
  for (std::size_t k = 0; k < (block.*vectors).size(); ++k) {
    const double apart = norm((block.*vectors)[k] - (whole.*vectors).at(block.first_atom + k));
    most = apart <= most ? most : apart;
  }
  return most / rms(whole.*vectors);
}

class DomainTest : public MdTest {
 protected:
  [[nodiscard]] Device shared(bool overlap = true) const {
    Device chosen = device();
    chosen.threads = 1;
    chosen.ranks = ranks;
    chosen.overlap = overlap;
    chosen.self_halo = ranks.alone();
    return chosen;
  }

  void expect_alike(Simulation& split, Simulation& alone, double tolerance) const {
    const Frame block = split.frame()();
    const Frame whole = alone.frame()();
    EXPECT_EQ(ranks.reduced(block.forces.size()), whole.forces.size());
    for (const auto vectors : {&Frame::forces, &Frame::velocities, &Frame::positions})
      EXPECT_LT(mismatch(block, whole, vectors), tolerance);
    const Sample got = split.sample();
    const Sample wanted = alone.sample();
    const double scale = tolerance * (abs(wanted.potential()) + wanted.kinetic);
    EXPECT_NEAR(got.conserved(), wanted.conserved(), scale);
    EXPECT_NEAR(got.virial(), wanted.virial(), 10 * scale);
    EXPECT_NEAR(got.pressure.x.y * got.volume(), wanted.pressure.x.y * wanted.volume(), 10 * scale);
    EXPECT_NEAR(got.mean_square_displacement[0], wanted.mean_square_displacement[0], tolerance);
  }

  void expect_as_one_rank(Case made) const {
    made.settings.skin = 0.3;
    Simulation alone = start(made);
    Simulation split(made.system, made.settings, shared());
    expect_alike(split, alone, 1e-10);
    for (Simulation* simulation : {&alone, &split}) {
      simulation->advance_to(40);
      if (made.settings.rdf.bins > 0) simulation->count_pairs();
    }
    expect_alike(split, alone, 1e-8);
    EXPECT_EQ(split.pair_histogram().counts, alone.pair_histogram().counts);
  }

  void expect_exact_resume(Case made) const {
    const std::filesystem::path file = scratch_file();
    made.settings.skin = 0.3;
    Simulation unbroken(made.system, made.settings, shared());
    unbroken.advance_to(9, false);
    CheckpointWriter writer(file, ranks);
    unbroken.save(writer);
    writer.commit();
    const CheckpointReader reader(file, ranks);
    Simulation resumed(made.system, made.settings, shared(), &reader);
    Device lone = device();
    lone.threads = 1;
    Simulation alone(made.system, made.settings, lone, &reader);
    for (Simulation* simulation : {&unbroken, &resumed, &alone}) simulation->advance_to(20);
    EXPECT_EQ(resumed.sample().conserved(), unbroken.sample().conserved());
    const Frame a = resumed.frame()();
    const Frame b = unbroken.frame()();
    EXPECT_TRUE(a.forces.empty() || rms_difference(a.forces, b.forces) == 0);
    expect_alike(resumed, alone, 1e-8);
    if (ranks.first()) std::filesystem::remove(file);
  }

  [[nodiscard]] std::filesystem::path scratch_file() const {
    int first_process = getpid();
    ranks.broadcast(first_process);
    return std::filesystem::temp_directory_path() / ("tercet-md-" + std::to_string(first_process));
  }

  comm::Group ranks = comm::world();
};

}  // namespace tercet::md
