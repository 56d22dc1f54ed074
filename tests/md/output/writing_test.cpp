#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <numeric>

#include "core/io/whole_file.hpp"
#include "md/output/text_file.hpp"
#include "md/output/worker.hpp"
#include "scratch.hpp"
#include "support.hpp"

namespace tercet::md::output {
namespace {

TEST(Worker, KeepsTheOrderAndTheBound) {
  std::vector<int> done;
  std::atomic<int> finished = 0;
  Worker worker(2);
  for (int i = 0; i < 1000; ++i) {
    worker.submit([&, i] {
      done.push_back(i);
      ++finished;
    });
    ASSERT_GE(finished, i - 1);
  }
  worker.drain();
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(done, expected);
}

TEST(Worker, ReturnsAnErrorAndDropsLaterTasks) {
  std::promise<void> gate;
  bool later_ran = false;
  Worker worker(2);
  worker.submit([&] {
    gate.get_future().wait();
    throw std::length_error("full");
  });
  worker.submit([&] { later_ran = true; });
  gate.set_value();
  EXPECT_THROW(worker.drain(), std::length_error);
  EXPECT_THROW(worker.check(), std::length_error);
  EXPECT_THROW(worker.submit([] {}), std::length_error);
  EXPECT_FALSE(later_ran);
}

TEST(ReplaceFile, LeavesTheOldOneIfWritingFails) {
  const Scratch scratch;
  const auto path = scratch.write("REVCON", "old");
  const auto fail = [](const std::filesystem::path& draft) {
    TextFile(draft).write("half");
    throw std::length_error("full");
  };
  EXPECT_THROW(replace_file(path, fail), std::length_error);
  EXPECT_EQ(text_of(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  replace_text(path, "new");
  EXPECT_EQ(text_of(path), "new");
}

}  // namespace
}  // namespace tercet::md::output
