#include <gtest/gtest.h>

#include "md/output/rdf.hpp"
#include "md/output/z_density.hpp"
#include "support.hpp"

namespace tercet::md::output {
namespace {

TEST(Rdf, IsNormalisedByPairsShellsAndTheMeanVolume) {
  dlpoly::Job job = test_job();
  job.settings.rdf.bins = 2;
  job.schedule.rdf_pairs = {{1, 1}, {0, 1}, {0, 0}};
  // The shells hold 32π/3 and 224π/3 Å³. One chloride makes no pair with itself.
  const PairHistogram histogram{2, 2 * 224 * pi / 3, {1, 1, 0, 3, 0, 0}};
  EXPECT_EQ(rdf_text(job, histogram), padded("Salt") +
                                          "\n"
                                          "         2         2\n"
                                          "Na      Na      \n"
                                          "  1.000000E+00  3.500000E+00  1.000000E+00\n"
                                          "  3.000000E+00  5.000000E-01  2.000000E+00\n"
                                          "Na      Cl      \n"
                                          "  1.000000E+00  0.000000E+00  0.000000E+00\n"
                                          "  3.000000E+00  7.500000E-01  7.500000E-01\n");
}

TEST(ZDensity, CountsAtomsOutsideAnOpenCellInItsEndSlices) {
  dlpoly::Job job = test_job();
  job.schedule.zdensity = {.bin_size = 2};
  ZDensity density(job);
  Frame frame = test_frame(0);
  density.add(frame);
  frame.positions[1].z = -100;
  frame.positions[2].z = 100;
  density.add(frame);
  EXPECT_EQ(density.text(), padded("Salt") +
                                "\n"
                                "         2         2\n"
                                "Na      \n"
                                " -7.500000E+00  5.000000E-04\n"
                                "  7.500000E+00  1.666667E-04\n"
                                "Cl      \n"
                                " -7.500000E+00  0.000000E+00\n"
                                "  7.500000E+00  3.333333E-04\n");
}

}  // namespace
}  // namespace tercet::md::output
