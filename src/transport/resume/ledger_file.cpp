#include "transport/resume/ledger_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tercet::transport {
namespace {

constexpr std::size_t piece_size = 1U << 16U;
constexpr double no_exit = -1;

struct EventColumn {
  const char* name;
  int64_t EventTally::* member;
  bool is_energy;
};

constexpr std::array event_columns{
    EventColumn{"event_deposit", &EventTally::deposit, true},
    EventColumn{"event_escaped", &EventTally::escaped, true},
    EventColumn{"event_killed", &EventTally::killed, true},
    EventColumn{"event_positrons_lost", &EventTally::positrons_lost, false}};

/// In pieces, so that no second copy of a large run is held.
template <class Get>
void save_column(CheckpointWriter& file, const char* name, std::span<const EventTally> events,
                 Get get) {
  using Number = decltype(get(EventTally{}));
  file.shared_array<Number>(name, events.size(), [&](const CheckpointWriter::Put<Number>& put) {
    std::vector<Number> piece;
    for (std::size_t first = 0; first < events.size(); first += piece_size) {
      piece.resize(std::min(piece_size, events.size() - first));
      std::ranges::transform(events.subspan(first, piece.size()), piece.begin(), get);
      put(first, piece);
    }
  });
}

template <class Number, class Set>
void restore_column(const CheckpointReader& file, const char* name, std::span<EventTally> events,
                    Set set) {
  std::vector<Number> piece;
  for (std::size_t first = 0; first < events.size(); first += piece_size) {
    piece.resize(std::min(piece_size, events.size() - first));
    file.read(name, first, std::span(piece));
    for (std::size_t i = 0; i < piece.size(); ++i) set(events[first + i], piece[i]);
  }
}

/// The rows of a table by batch that so many events can have touched.
std::size_t rows_in_use(std::size_t events) { return std::min<std::size_t>(events, batch_count); }

template <class T>
std::vector<T> sized_array(const CheckpointReader& file, const char* name, std::size_t size) {
  if (file.size(name) != size)
    file.refuse(fmt::format("'{}' has {} elements, expected {}", name, file.size(name), size));
  return file.array<T>(name);
}

Tallies restore_tallies(const CheckpointReader& file, std::size_t events, std::size_t labels,
                        std::size_t depth_slots) {
  const auto by_batch = [&](const char* name, std::size_t columns) {
    auto table = sized_array<int64_t>(file, name, rows_in_use(events) * columns);
    table.resize(batch_count * columns);
    return table;
  };
  const std::size_t kills = fault_count * labels;
  return tallies_of(
      {by_batch("batch_volumes", labels), by_batch("batch_depths", depth_slots),
       sized_array<int64_t>(file, "kills", 2 * kills), sized_array<int64_t>(file, "effort", 4),
       sized_array<uint64_t>(file, "kill_examples", kills * KillTally{}.example.size())});
}

void rescale(Ledger& ledger, long double factor) {
  const auto scale = [&](int64_t& quanta) { quanta = std::llround(quanta * factor); };
  for (EventTally& event : ledger.events) {
    for (const EventColumn& column : event_columns) {
      if (column.is_energy) scale(event.*column.member);
    }
  }
  std::ranges::for_each(ledger.tallies.by_label, scale);
  std::ranges::for_each(ledger.tallies.by_depth, scale);
  for (KillTally& kill : ledger.tallies.kills) scale(kill.energy);
}

}  // namespace

void save(const Ledger& ledger, const Settings& settings, CheckpointWriter& file) {
  std::span<const EventTally> reached = ledger.events;
  std::vector<uint64_t> gaps;
  for (const auto [first, count] : ledger.left) {
    if (first + count == ledger.events.size()) {
      reached = reached.first(first);
    } else {
      gaps.insert(gaps.end(), {first, count});
    }
  }
  file.array("gaps", gaps);
  file.array("quanta_per_mev", std::vector{quanta_per_mev(settings)});
  file.array("seconds", std::vector{ledger.seconds});
  for (const EventColumn& column : event_columns)
    save_column(file, column.name, reached, [&](const EventTally& e) { return e.*column.member; });
  save_column(file, "event_exit_angle", reached, [](const EventTally& event) {
    return event.primary_exits != 0 ? double{event.exit_angle} : no_exit;
  });
  TallyWords words = words_of(ledger.tallies);
  for (auto* table : {&words.by_label, &words.by_depth})
    table->resize(table->size() / batch_count * rows_in_use(reached.size()));
  file.array("batch_volumes", words.by_label);
  file.array("batch_depths", words.by_depth);
  file.array("kills", words.kills);
  file.array("kill_examples", words.examples);
  file.array("effort", words.effort);
}

Ledger restore_ledger(const CheckpointReader& file, const Model& model, const Settings& settings,
                      const Tell& tell) {
  const uint64_t reached = file.size(event_columns.front().name);
  if (reached > settings.events) {
    file.refuse(fmt::format("events: found {}, expected at least the {} that it has reached",
                            settings.events, reached));
  }
  Ledger ledger{
      .tallies = restore_tallies(file, reached, model.labels.size(), settings.depth->slots()),
      .seconds = sized_array<double>(file, "seconds", 1).front()};
  ledger.events.reserve(settings.events);
  ledger.events.resize(reached);
  for (const EventColumn& column : event_columns) {
    restore_column<int64_t>(file, column.name, ledger.events,
                            [&](EventTally& event, int64_t sum) { event.*column.member = sum; });
  }
  restore_column<double>(file, "event_exit_angle", ledger.events, [](EventTally& e, double angle) {
    e.primary_exits = angle == no_exit ? 0 : 1;
    e.exit_angle = angle == no_exit ? 0 : static_cast<float>(angle);
  });

  const auto gaps = sized_array<uint64_t>(file, "gaps", file.size("gaps") / 2 * 2);
  for (uint64_t i = 0, end = 0; i < gaps.size(); end = gaps[i] + gaps[i + 1], i += 2) {
    if (gaps[i] < end || gaps[i] > reached || gaps[i + 1] > reached - gaps[i])
      file.refuse("it is damaged: 'gaps' does not fit its events");
    ledger.put_back({static_cast<uint32_t>(gaps[i]), static_cast<uint32_t>(gaps[i + 1])});
  }

  const double quanta_then = sized_array<double>(file, "quanta_per_mev", 1).front();
  if (const double factor = quanta_per_mev(settings) / quanta_then; factor != 1) {
    rescale(ledger, factor);
    tell("note",
         "with this many events the sums have another unit, so they will match those of a single "
         "run to rounding, and not bit for bit");
  }
  ledger.extend_to(settings.events);
  return ledger;
}

}  // namespace tercet::transport
