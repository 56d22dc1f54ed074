#include "core/progress.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <string>
#include <thread>

namespace tercet {
namespace {

TEST(ProgressBar, TimeLeftIgnoresWorkDoneBeforeAResume) {
  testing::internal::CaptureStderr();
  ProgressBar bar(1000, "intervals");
  bar.update(899);
  const Stopwatch clock;
  std::this_thread::sleep_for(std::chrono::milliseconds(2010));  // a log's shortest interval
  const double least = clock.seconds();
  bar.update(900);
  const std::string line = testing::internal::GetCapturedStderr();
  ASSERT_TRUE(line.ends_with(" s left\n")) << line;
  EXPECT_GE(std::stod(line.substr(line.rfind(',') + 1)) + 0.5, 100 * least) << line;
}

}  // namespace
}  // namespace tercet
