#include "transport/tracking/tracer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "core/trace/scope.hpp"

namespace tercet::transport {
namespace {

constexpr std::size_t max_records = 1U << 30U;

/// The journal is copied once as it is gathered, and earlier copies may still be being read.
std::size_t records_that_fit(const Device& device) {
  const std::size_t bytes = device.gpu ? device.gpu->free_bytes / 8 : host_memory_bytes() / 64;
  return std::min(bytes / sizeof(Record), max_records);
}

}  // namespace

Tracer::Tracer(const Model& model, const Settings& settings, const Device& device,
               const Recording& recording, uint32_t event_window)
    : traced_(!recording.roles.empty()),
      records_in_memory_(records_that_fit(device)),
      most_records_(records_in_memory_),
      records_per_mev_(usual_records_per_mev(recording.stories)),
      backend_(backend_for(model, settings, device, traced_)),
      pipeline_(*backend_, model, settings, event_window, traced_) {
  // Only the caller knows how many threads share the host's memory.
  if (recording.most_records > 0)
    most_records_ = std::min(device.gpu ? most_records_ : max_records, recording.most_records);
  if (!traced_) return;
  Memory& memory = pipeline_.memory();
  journal_ = {.roles = memory.share(recording.roles),
              .stories = recording.stories,
              .hands_back = recording.hands_back,
              .counts = memory.allocate<JournalCounts>(1),
              .times = recording.times};
  if (recording.stories) return;
  HostMemory host;
  numbers_ = number_places(model.geometry.navigator(host));
  journal_.cell_of_node = memory.share(numbers_.of_node);
  journal_.cell_count = static_cast<uint64_t>(std::min(numbers_.count, 0x1p63));
  grow_table(device.gpu ? 1U << 18U : 1U << 12U);
}

template <class T>
void Tracer::reserve(Buffer<T>& buffer, std::size_t needed, std::size_t wanted) {
  if (needed <= buffer.size) return;
  buffer.memory = backend_->new_memory();
  buffer.data = buffer.memory->template allocate<T>(wanted);
  buffer.size = wanted;
  moved_ = true;
}

void Tracer::grow_table(std::size_t slots) {
  if (slots > 1U << 30U) throw std::runtime_error("an event has more than a billion cell sums");
  reserve(table_, slots, slots);
  reserve(cells_, slots, slots);
  table_.memory->zero(table_.data, slots);
}

void Tracer::make_room(std::size_t primaries, double records) {
  reserve(primaries_, primaries, 2 * primaries);
  if (traced_) {
    const auto room = [&](double count) {
      return primaries +
             static_cast<std::size_t>(lesser(count, static_cast<double>(limit_for(primaries))));
    };
    reserve(totals_, primaries, 2 * primaries);
    reserve(records_, room(records), room(1.5 * records) + primaries);
  }
  if (!std::exchange(moved_, false)) return;
  journal_.records = records_.data;
  journal_.capacity = static_cast<uint32_t>(records_.size);
  journal_.totals = totals_.data;
  journal_.table = table_.data;
  journal_.table_mask = static_cast<uint32_t>(table_.size - 1);
  pipeline_.redirect(primaries_.data, journal_);
}

JournalCounts Tracer::attempt(std::span<const Primary> primaries, double energy,
                              uint32_t first_event) {
  Memory& memory = pipeline_.memory();
  JournalCounts counts{.records = primaries.size(), .first_event = first_event};
  memory.copy(primaries_.data, primaries.data(), primaries.size());
  if (traced_) {
    memory.copy(journal_.counts, &counts, 1);
    memory.zero(totals_.data, primaries.size());
  }
  pipeline_.expect(energy / static_cast<double>(primaries.size()));
  pipeline_.run(0, static_cast<uint32_t>(primaries.size()), [](uint32_t) {});
  if (traced_) memory.copy(&counts, journal_.counts, 1);
  return counts;
}

Harvest Tracer::follow(std::span<const Primary> primaries, uint32_t first_event,
                       std::span<EventTally> events) {
  std::ranges::fill(events, EventTally{});
  if (primaries.empty()) return {.starts = {0}, .tallies = pipeline_.take_tallies()};
  Harvest harvest{.starts = {0}};
  const double event_count = primaries.back().event - first_event + 1.0;
  if (numbers_.count * journal_.times.bins * event_count >= 0x1p63)
    throw InputError("the geometry has too many placed volumes to sum by cell and time bin");
  double energy = 0;
  for (const Primary& primary : primaries) energy += primary.energy;

  // A list gives the same showers every time, so one that overflows can simply be run again.
  JournalCounts counts{};
  for (double records = 1000 + records_per_mev_ * energy;;) {
    make_room(primaries.size(), records);
    counts = attempt(primaries, energy, first_event);
    harvest.tallies = pipeline_.take_tallies();
    const uint64_t used = counts.records - primaries.size();
    records = static_cast<double>(used);
    if (energy > 1e3) records_per_mev_ = std::max(records_per_mev_, records / energy);
    if (used > limit_for(primaries.size()) || (traced_ && counts.records > records_.size) ||
        counts.cells_lost != 0) {
      if (table_.size > 0) grow_table(counts.cells_lost != 0 ? 4 * table_.size : table_.size);
      if (used > limit_for(primaries.size())) return {.fits = false};
      continue;
    }
    break;
  }
  pipeline_.read_events(first_event, events);
  if (!traced_) return harvest;
  const trace::Stage stage(stages::gather);
  gather_stories(harvest, primaries.size(), static_cast<uint32_t>(counts.records));
  if (!journal_.stories) collect_cells(harvest, first_event);
  return harvest;
}

void Tracer::gather_stories(Harvest& harvest, std::size_t primaries, uint32_t records) {
  Memory& memory = pipeline_.memory();
  std::vector<uint32_t>& starts = harvest.starts;
  starts.resize(primaries + 1);
  memory.copy(&starts[1], totals_.data, primaries);
  std::partial_sum(starts.begin(), starts.end(), starts.begin(),
                   [](uint32_t sum, uint32_t total) { return sum + total + 1; });
  memory.copy(totals_.data, starts.data(), primaries);
  harvest.stories = backend_->gather(journal_, records, totals_.data);
}

void Tracer::collect_cells(Harvest& harvest, uint32_t first_event) {
  Memory& memory = pipeline_.memory();
  backend_->collect(journal_, cells_.data);
  JournalCounts counts{};
  memory.copy(&counts, journal_.counts, 1);
  std::vector<CellSum> sums(counts.cells);
  memory.copy(sums.data(), cells_.data, sums.size());
  std::ranges::sort(sums, {}, &CellSum::key);
  const uint32_t bins = journal_.times.bins;
  for (const auto& [key, quanta, place] : sums) {
    harvest.cells.push_back(
        {first_event + static_cast<uint32_t>((key - 1) / bins / journal_.cell_count),
         static_cast<uint32_t>((key - 1) % bins), place,
         static_cast<double>(quanta) / CellSum::quanta_per_mev});
  }
  if (2 * sums.size() > table_.size) grow_table(4 * table_.size);
}

}  // namespace tercet::transport
