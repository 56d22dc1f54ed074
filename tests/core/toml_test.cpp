#include "core/io/toml.hpp"

#include <gtest/gtest.h>

#include "refusal.hpp"
#include "scratch.hpp"

namespace tercet {
namespace {

toml::table table_of(const std::string& text) {
  const Scratch folder;
  return parse_toml(folder.write("case.toml", text));
}

TEST(Toml, ValuesMayBeSpelledAsInFortranOrPython) {
  EXPECT_EQ(
      table_of("a = 1.0d-3\nb = [.5, 2., {c = 1.5+003, 1.d0 = True}, .FALSE.] # \xe9\rd = '\xe9'"),
      table_of("a = 1e-3\nb = [0.5, 2.0, {c = 1500.0, 1.d0 = true}, false]\nd = 'é'"));
}

TEST(Toml, WhatIsValidIsLeftAlone) {
  const std::string text =
      "1.d0 = 0xd1 # 1.d0\nTrue = ['1d0', \"\\\" .5\", '''\n1d0 ' '''', 1979-05-27, -inf, 1_000]\n"
      "[2d0]\nx = {y = [], 3d0 = 07:32:00.5}\n";
  EXPECT_EQ(table_of(text).size(), 3U);
  EXPECT_EQ(strict_toml(text), text);
}

TEST(Toml, ARefusalNamesTheLikelyCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a = 0,36", "decimal comma"},    {"a = [0,2; 0,8]", "decimal comma"},
      {"a = “linear”", "plain quotes"}, {R"(a = "C:\shots")", "single quotes"},
      {"[", "case.toml:2: "},           {"[[.a]]", "case.toml:2: "},
      {"a = 2-100", "case.toml:2: "}};
  for (const auto& [line, words] : cases) {
    const std::string text = "b = [1,2]\n" + line;
    EXPECT_TRUE(refused([&] { table_of(text); }, words));
  }
}

TEST(Toml, AccentsAreReadOnlyInValuesAndComments) {
  EXPECT_EQ(table_of("a = \"\"\"\\\\é\"\"\" # é"), table_of("a = '\\é'"));
  for (const std::string line :
       {"a = été", "é = 1", "'é' = 1", "a = 1 °", "a = 1e3'é'", "a = \"\"\"\\\n é\"\"\""})
    EXPECT_TRUE(refused([&] { table_of("\n" + line); }, "case.toml:2: found '")) << line;
  EXPECT_TRUE(refused([] { table_of("a\xa0= 1"); }, "no-break space"));
}

TEST(Toml, AKeyCannotOverflowTheStack) {
  std::string key = "a";
  for (int k = 0; k < 100'000; ++k) key += ".a";
  for (const std::string& text : {key + " = 1", '[' + key + ']', "x = {" + key + " = 1}"})
    EXPECT_TRUE(refused([&] { table_of(text); }, "over 16 dots"));
}

}  // namespace
}  // namespace tercet
