// What a long plasma run asks of core: a true memory limit, and files that it can rewrite.
#include <gtest/gtest.h>

#include <fstream>

#include "core/device/device.hpp"
#include "core/io/output_folder.hpp"
#include "core/io/room.hpp"
#include "scratch.hpp"

namespace tercet {
namespace {

std::size_t limit_with(std::initializer_list<std::pair<const char*, const char*>> files) {
  const Scratch root;
  for (const auto& [name, text] : files) {
    create_directories((root.path() / name).parent_path());
    std::ofstream(root.path() / name) << text;
  }
  return cgroup_memory_limit(root.path());
}

TEST(HostMemory, TakesTheLeastLimitOfAGroupAndItsAncestors) {
  EXPECT_EQ(limit_with({{"proc/self/cgroup", "0::/batch/job/step\n"},
                        {"sys/fs/cgroup/batch/job/step/memory.max", "max\n"},
                        {"sys/fs/cgroup/batch/job/memory.max", "4000\n"},
                        {"sys/fs/cgroup/batch/memory.max", "9000\n"}}),
            4000);
  EXPECT_EQ(limit_with({{"proc/self/cgroup", "5:cpu:/other\n4:memory:/container\n"},
                        {"sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"}}),
            3000);
  EXPECT_EQ(limit_with({}), SIZE_MAX);
}

TEST(OutputFolder, BacksUpEarlierResultsButNotItsOwn) {
  const Scratch scratch;
  std::ofstream(scratch.path() / "result") << "1";
  OutputFolder folder(scratch.path());
  std::ofstream(folder.draft("result")) << "22";
  EXPECT_EQ(folder.publish(), scratch.path() / "backup-1");
  std::ofstream(folder.draft("result")) << "333";
  EXPECT_EQ(folder.publish(), std::nullopt);
  EXPECT_EQ(file_size(scratch.path() / "backup-1/result"), 1);
  EXPECT_EQ(file_size(scratch.path() / "result"), 3);
}

}  // namespace
}  // namespace tercet
