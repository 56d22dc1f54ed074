#include <gtest/gtest.h>

#include <numeric>

#include "core/comm/halo.hpp"
#include "core/comm/world.hpp"

namespace tercet::comm {
namespace {

TEST(Group, SharesCoverEveryItemOnce) {
  for (const std::uint64_t total : {0U, 3U, 17U, 64U}) {
    std::uint64_t next = 0;
    for (int part = 0; part < 5; ++part) {
      const Share share = share_of(total, 5, part);
      EXPECT_EQ(share.first, next);
      EXPECT_LE(share.count - total / 5, 1U);
      next = share.end();
    }
    EXPECT_EQ(next, total);
  }
}

TEST(Group, Reduces) {
  const Group& ranks = world();
  const int size = ranks.size();
  EXPECT_EQ(ranks.reduced(1.0 + ranks.rank()), size * (size + 1) / 2);
  EXPECT_EQ(ranks.reduced<std::int64_t>(-ranks.rank(), Reduction::least), 1 - size);
  EXPECT_TRUE(ranks.any(ranks.rank() == size - 1));
  EXPECT_FALSE(ranks.any(false));
  // Some MPI libraries have compared unsigned numbers as signed ones.
  const std::uint64_t own = ranks.first() ? 5 : UINT64_MAX;
  EXPECT_EQ(ranks.reduced(own, Reduction::least), 5U);
  EXPECT_EQ(ranks.reduced(own, Reduction::most), ranks.alone() ? 5 : UINT64_MAX);
}

TEST(Group, DealsBroadcastsAndSplits) {
  const Group& ranks = world();
  std::vector<std::vector<int>> out;
  out.reserve(static_cast<std::size_t>(ranks.size()));
  for (int to = 0; to < ranks.size(); ++to) out.emplace_back(1000 * to, ranks.rank());
  int from = 0;
  for (const auto& items : ranks.deal(out))
    EXPECT_EQ(items, std::vector(static_cast<std::size_t>(1000 * ranks.rank()), from++));

  std::string text = ranks.first() ? "from the first" : "";
  ranks.broadcast(text);
  EXPECT_EQ(text, "from the first");

  const Group half = ranks.split(ranks.rank() % 2);
  EXPECT_EQ(half.rank(), ranks.rank() / 2);
  EXPECT_EQ(half.gather_everywhere(ranks.rank()).front(), ranks.rank() % 2);
}

TEST(Halo, PassesMessagesOfManyPiecesRoundARing) {
  const Group& ranks = world();
  const int up = (ranks.rank() + 1) % ranks.size();
  const int down = (ranks.rank() + ranks.size() - 1) % ranks.size();
  const auto numbers = [](int rank, int round) {
    std::vector<int> values(300'001);
    std::iota(values.begin(), values.end(), 1'000'000 * rank + round);
    return values;
  };
  for (const bool overlap : {true, false}) {
    Halo halo("ring", ranks, nullptr, overlap);
    for (int round = 0; round < 3; ++round) {
      std::vector<int> own = numbers(ranks.rank(), round);
      std::vector<int> below(own.size());
      int above = -1;
      const std::size_t bytes = std::span(own).size_bytes();
      halo.start({{{up, own.data(), bytes}, {down, own.data(), sizeof(int)}}},
                 {{{down, below.data(), bytes}, {up, &above, sizeof(int)}}});
      while (round == 1 && !halo.advance()) {
      }
      halo.finish();
      EXPECT_EQ(below, numbers(down, round));
      EXPECT_EQ(above, 1'000'000 * up + round);
    }
  }
}

}  // namespace
}  // namespace tercet::comm
