#include "transport/resume/ledger.hpp"

#include <algorithm>

namespace tercet::transport {

void Ledger::extend_to(uint32_t total) {
  const auto known = static_cast<uint32_t>(events.size());
  put_back({known, total - known});
  events.resize(total);
}

void Ledger::put_back(Slice unfollowed) {
  if (unfollowed.count == 0) return;
  const auto join_to_next = [&](auto run) {
    const auto next = run + 1;
    if (next == left.end() || run->first + run->count != next->first) return;
    run->count += next->count;
    left.erase(next);
  };
  const auto run =
      left.insert(std::ranges::upper_bound(left, unfollowed.first, {}, &Slice::first), unfollowed);
  join_to_next(run);
  if (run != left.begin()) join_to_next(run - 1);
}

uint64_t Ledger::events_left() const {
  uint64_t count = 0;
  for (const Slice run : left) count += run.count;
  return count;
}

}  // namespace tercet::transport
