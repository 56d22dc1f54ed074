#include "md/output/revive.hpp"

#include "md/dlpoly/support.hpp"

namespace tercet::md::dlpoly {
namespace {

class TetheredRestart : public Input {
 protected:
  /// The job that continues one whose chlorine started at (4, 5, 6), and whose cell ended as
  /// `last_cell`. `header` gives the boundary of the second.
  [[nodiscard]] Job continued(const Mat3d& last_cell, const std::string& header) const {
    std::string text = ions("");
    const Job first = job_with("FIELD", text.insert(text.find("finish"), "teth 1\nharm 2 5\n"));
    output::write_revive(folder / "REVOLD", first.settings, {.step = 4, .cell = last_cell});
    write("CONTROL", old_style("restart"));
    Job second = job_with("CONFIG", "t\n" + header + "Na\n1 2 -40\n1 0 0\nCl\n7 7 7\n0 0 0\n");
    output::read_revold(second);
    return second;
  }

  static Vec3d anchor_of(const Job& job) {
    return job.settings.start.tether_anchors.at(0) * job.system.configuration.cell;
  }
};

TEST_F(TetheredRestart, KeepsAnchorsThatABarostatHasMoved) {
  const Job job = continued(scalar_matrix(45), "1 1 2 4 0.002 0.008\n45 0 0\n0 45 0\n0 0 45\n");
  EXPECT_LT(norm(anchor_of(job) - Vec3d{6, 7.5, 9}), 1e-12);
}

TEST_F(TetheredRestart, KeepsAnchorsWhereOpenEdgesChange) {
  Job job = continued(scalar_matrix(30), "1 0 2 4 0.002 0.008\n");
  EXPECT_LT(norm(anchor_of(job) - Vec3d{4, 5, 6}), 1e-12);

  output::write_revive(folder / "REVOLD", Settings{}, {.step = 4});
  output::read_revold(job);
  EXPECT_TRUE(mentions(job.warnings, "0 anchors for 1 tethered atoms"));
}

}  // namespace
}  // namespace tercet::md::dlpoly
