// The fuzzer's targets in an ordinary build: their seeds, and seeded mutations of those.
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>

#include "fuzz/targets.hpp"

namespace tercet::fuzz {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::string> seeds_of(const Target& target) {
  std::map<std::string, std::string> seeds;
  for (const fs::path& file : fs::directory_iterator(fs::path(TERCET_FUZZ_SEEDS) / target.name)) {
    std::ifstream stream(file, std::ios::binary);
    seeds[file.filename()] = {std::istreambuf_iterator(stream), {}};
  }
  return seeds;
}

void mutate(std::string& text, std::mt19937& random) {
  constexpr std::array pieces{"0",   "-1", "4294967296", "1e308", "1e-320", "nan", "999999*1",
                              "1,5", "\n", "\r",         "\xe9",  "\"",     "[",   "#"};
  const auto below = [&](std::size_t end) { return random() % end; };
  const std::size_t at = below(text.size() + 1);
  const char* const piece = pieces.at(below(pieces.size()));
  switch (below(5)) {
    case 0: text.erase(at, 1 + below(20)); break;
    case 1: text.insert(at, text.substr(below(text.size() + 1), 40)); break;
    case 2: text.replace(at, 1, 1, static_cast<char>(below(256))); break;
    case 3: text.insert(at, piece); break;
    default: text.replace(at, text.find_first_of(" \n", at) - at, piece);
  }
}

class Fuzz : public testing::TestWithParam<Target> {
 protected:
  Scratch folder;
};

TEST_P(Fuzz, SeedsAreReadUnlessTheirNamesSayBad) {
  const auto seeds = seeds_of(GetParam());
  ASSERT_FALSE(seeds.empty());
  for (const auto& [name, text] : seeds) {
    if (name.starts_with("bad-")) {
      EXPECT_FALSE(GetParam().accepts(folder, text)) << name;
    } else {
      EXPECT_NO_THROW(GetParam().read(folder, text)) << name;
    }
  }
}

TEST_P(Fuzz, DamagedSeedsAreReadOrRefusedAsInput) {
  const auto seeds = seeds_of(GetParam());
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test repeats.
  int refused = 0;
  for (int n = 0; n < GetParam().quick_mutations; ++n) {
    std::string text = std::next(seeds.begin(), n % std::ssize(seeds))->second;
    for (int k = 0; k <= n % 3; ++k) mutate(text, random);
    EXPECT_NO_THROW(refused += GetParam().accepts(folder, text) ? 0 : 1) << text;
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Parsers, Fuzz, testing::ValuesIn(targets()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace tercet::fuzz
