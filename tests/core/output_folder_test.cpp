#include "core/io/output_folder.hpp"

#include <gtest/gtest.h>

#include "core/errors.hpp"
#include "scratch.hpp"

namespace tercet {
namespace {

std::string first_word(const std::filesystem::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

TEST(OutputFolder, KeepsEveryEarlierResult) {
  const Scratch scratch;
  for (const char* text : {"one", "two", "three"}) {
    OutputFolder folder(scratch.path());
    std::ofstream(folder.draft("result")) << text;
    folder.publish();
  }
  EXPECT_EQ(first_word(scratch.path() / "backup-1/result"), "one");
  EXPECT_EQ(first_word(scratch.path() / "backup-2/result"), "two");
  EXPECT_EQ(first_word(scratch.path() / "result"), "three");
}

TEST(OutputFolder, AFailedRunChangesNothing) {
  const Scratch scratch;
  const auto result = scratch.write("result", "old");
  {
    OutputFolder folder(scratch.path());
    std::ofstream(folder.draft("result")) << "new";
  }
  EXPECT_EQ(first_word(result), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(OutputFolder, RemovesOnlyTheDraftsOfProcessesThatAreGone) {
  const Scratch scratch;
  // Linux gives no process a number over 2^22.
  const auto abandoned = scratch.write(".result.99999999.draft", "text");
  const auto kept = {scratch.write(draft_of("result"), "text"),
                     scratch.write("result.99999999.draft", "text"),
                     scratch.write(".result.draft", "text")};
  const OutputFolder folder(scratch.path());
  EXPECT_FALSE(exists(abandoned));
  for (const auto& file : kept) EXPECT_TRUE(exists(file)) << file;
}

TEST(OutputFolder, RefusesAFile) {
  const Scratch scratch;
  EXPECT_THROW(OutputFolder{scratch.write("file", "text")}, InputError);
}

}  // namespace
}  // namespace tercet
