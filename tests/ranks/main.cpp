// Tests that every rank of a launcher runs. A failure on any rank fails them all.
#include <gtest/gtest.h>

#include "core/comm/world.hpp"

int main(int argc, char** argv) {
  using namespace tercet;
  testing::InitGoogleTest(&argc, argv);
  comm::join_world(true);
  GTEST_FLAG_SET(brief, !comm::world().first());
  const bool failed = comm::world().any(RUN_ALL_TESTS() != 0);
  comm::leave_world();
  return failed ? 1 : 0;
}
