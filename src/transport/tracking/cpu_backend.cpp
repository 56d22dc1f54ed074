#include <numeric>

#include "transport/tracking/cpu_round.hpp"

namespace tercet::transport {
namespace {

/// Lists the slots whose needs are among `wanted`, in the order of those.
void sort_slots(const Workspace& work, Slice wanted) {
  const std::span needs(work.needs, work.schedule->active_slots());
  auto& [counts, listed] = *work.census;
  counts = {};
  for (const Need need : needs) ++counts[need];
  std::exclusive_scan(counts.begin() + wanted.first, counts.begin() + wanted.first + wanted.count,
                      listed.begin() + wanted.first, 0U);
  for (uint32_t slot = 0; slot < needs.size(); ++slot) {
    if (needs[slot] - wanted.first < wanted.count) work.list[listed[needs[slot]]++] = slot;
  }
}

class HostStories final : public Stories {
 public:
  HostStories(const Journal& journal, uint32_t count, const uint32_t* starts)
      : records_(memory_.allocate<Record>(count)) {
    for (uint32_t index = 0; index < count; ++index) journal.gather(index, starts, records_);
  }

  [[nodiscard]] std::span<const Record> read(Slice part) const override {
    return {records_ + part.first, part.count};
  }

 private:
  HostMemory memory_;
  Record* records_;
};

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(StepChoice choice)
      : round_(choice.traced ? cpu::traced_round(choice) : cpu::plain_round(choice)) {}

  [[nodiscard]] std::unique_ptr<Memory> new_memory() const override {
    return std::make_unique<HostMemory>();
  }

  void prepare(const Workspace& work) override { work_ = work; }
  void advance() override { round_(work_); }
  [[nodiscard]] uint32_t rounds() const override { return 1; }

  std::shared_ptr<const Stories> gather(const Journal& journal, uint32_t count,
                                        const uint32_t* starts) override {
    return std::make_shared<HostStories>(journal, count, starts);
  }

  void collect(const Journal& journal, CellSum* list) override {
    for (uint32_t slot = 0; slot <= journal.table_mask; ++slot) journal.collect(slot, list);
  }

 private:
  cpu::Round round_;
  Workspace work_{};
};

}  // namespace

void cpu::order_tracks(const Workspace& work) {
  const trace::Stage stage(stages::order);
  sort_slots(work, needs_to_sort(true));
  for (uint32_t particle = 0; particle < particle_count; ++particle)
    work.schedule->stepping[particle] = count_stepping(work.census->counts.data(), particle);
}

void cpu::sort_and_plan(const Workspace& work) {
  const trace::Stage stage(stages::sort);
  sort_slots(work, needs_to_sort(false));
  plan(*work.schedule, work.census->counts.data(), work.order, work.world.source.particle);
}

std::unique_ptr<Backend> cpu_backend(StepChoice choice) {
  return std::make_unique<CpuBackend>(choice);
}

}  // namespace tercet::transport
