#include "plasma/split.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "core/errors.hpp"

namespace tercet::plasma {
namespace {

/// Ghosts come from the nearest neighbour alone, so each part has as many planes.
Split finest_split(const Case::Points& grid) {
  return {static_cast<int>(grid.mu), static_cast<int>(grid.theta) / ghosts};
}

/// Those with the most parts in mu come first.
std::vector<Split> splits_for(int ranks, Split finest) {
  std::vector<Split> splits;
  for (int mu = lesser(ranks, finest.mu); mu > 0; --mu) {
    if (ranks % mu == 0 && ranks / mu <= finest.theta) splits.push_back({mu, ranks / mu});
  }
  return splits;
}

std::vector<int> counts_near(int ranks, Split finest) {
  std::vector<int> counts;
  const auto walk = [&](int count, int step) {
    for (int wanted = 4; wanted > 0 && count > 0 && count <= finest.ranks(); count += step) {
      if (splits_for(count, finest).empty()) continue;
      counts.push_back(count);
      --wanted;
    }
  };
  walk(lesser(ranks, finest.ranks()), -1);
  walk(ranks + 1, 1);
  std::ranges::sort(counts);
  return counts;
}

/// In planes of one mu. An exchange costs a GPU the time of many more of them than a CPU.
int work_of(const Share& share, bool on_gpu) {
  const int exchange = on_gpu ? 16 : 2;
  return share.mu.count * (share.theta.count + (share.exchanges ? exchange : 0));
}

Split find_asked(const std::vector<Split>& splits, Split asked) {
  std::vector<std::string> texts;
  for (const Split& split : splits) {
    if (split.mu == asked.mu && split.theta == asked.theta) return split;
    texts.push_back(fmt::format("{},{}", split.mu, split.theta));
  }
  throw InputError(fmt::format("--split: found '{},{}', expected {} for this grid on {} rank{}",
                               asked.mu, asked.theta, fmt::join(texts, " or "),
                               splits.front().ranks(), splits.front().ranks() == 1 ? "" : "s"));
}

}  // namespace

Span part_of(uint32_t total, int parts, int part) {
  const comm::Share share = comm::share_of(total, parts, part);
  return {static_cast<int>(share.first), static_cast<int>(share.count)};
}

Share Split::share(const Case::Points& grid, int rank) const {
  const Span planes = part_of(grid.theta, theta, theta_part(rank));
  return {part_of(grid.mu, mu, mu_part(rank)), planes,
          part_of(static_cast<uint32_t>(planes.count), mu, mu_part(rank)), theta > 1 || self_halo};
}

Split choose_split(const Case::Points& grid, const Device& device, std::optional<Split> asked) {
  const int ranks = device.ranks.size();
  const Split finest = finest_split(grid);
  const std::vector<Split> splits = splits_for(ranks, finest);
  if (splits.empty()) {
    throw InputError(fmt::format(
        "{} ranks cannot split the grid: grid.mu = {} allows up to {} parts, times up to {} for "
        "grid.theta = {}; the nearest counts that can are {}",
        ranks, grid.mu, finest.mu, finest.theta, grid.theta,
        fmt::join(counts_near(ranks, finest), ", ")));
  }
  const auto work = [&](Split one) { return work_of(one.share(grid, 0), device.gpu.has_value()); };
  Split split = asked ? find_asked(splits, *asked) : std::ranges::min(splits, {}, work);
  split.self_halo = device.self_halo;
  return split;
}

}  // namespace tercet::plasma
