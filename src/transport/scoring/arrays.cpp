#include "transport/scoring/arrays.hpp"

#include <algorithm>
#include <limits>

#include "core/io/hdf5_errors.hpp"

namespace tercet::transport {
namespace {

constexpr int schema = 1;
constexpr std::size_t angle_bins = 360;

double exit_degrees(const EventTally& event) {
  return event.primary_exits != 0 ? std::min(event.exit_angle * 180 / pi, 180.0)
                                  : std::numeric_limits<double>::quiet_NaN();
}

/// Writes `value(0)` to `value(count - 1)` in pieces, so that no second copy of a large run is
/// held.
template <class Value>
void write_column(HighFive::Group& group, const char* name, const char* units, std::size_t count,
                  Value value) {
  using Number = decltype(value(std::size_t{}));
  constexpr std::size_t piece_size = 1U << 16U;
  auto column = group.createDataSet<Number>(name, HighFive::DataSpace(count));
  column.createAttribute("units", std::string(units));
  std::vector<Number> piece;
  for (std::size_t first = 0; first < count; first += piece_size) {
    piece.resize(std::min(piece_size, count - first));
    for (std::size_t i = 0; i < piece.size(); ++i) piece[i] = value(first + i);
    column.select({first}, {piece.size()}).write(piece);
  }
}

void write_edges(HighFive::Group& group, const char* units, std::size_t bins, double low,
                 double high) {
  write_column(group, "edges", units, bins + 1, [&](std::size_t i) {
    return mix(low, high, static_cast<double>(i) / static_cast<double>(bins));
  });
}

void write_events(HighFive::Group group, const Results& results) {
  const auto& events = results.events;
  const auto write_energy = [&](const char* name, int64_t EventTally::* what) {
    write_column(group, name, "MeV", events.size(),
                 [&](std::size_t i) { return results.mev(events[i].*what); });
  };
  write_energy("deposit", &EventTally::deposit);
  write_energy("escaped", &EventTally::escaped);
  write_energy("killed", &EventTally::killed);
  write_column(group, "positrons_lost", "1", events.size(),
               [&](std::size_t i) { return static_cast<int32_t>(events[i].positrons_lost); });
  if (results.primaries) {
    const auto& given = results.primaries->events;
    write_column(group, "number", "1", given.size(),
                 [&](std::size_t i) { return given[i].number; });
    write_column(group, "primary_energy", "MeV", given.size(),
                 [&](std::size_t i) { return given[i].energy; });
  }
  if (!results.has_exit_angles) return;
  write_column(group, "exit_angle", "degree", events.size(),
               [&](std::size_t i) { return static_cast<float>(exit_degrees(events[i])); });
}

void write_depth(HighFive::Group group, const Results& results) {
  const auto [bins, low, high] = results.settings.depth.value_or(DepthAxis{});
  write_edges(group, "mm", bins, low, high);
  write_column(group, "deposit", "MeV", bins,
               [&](std::size_t i) { return results.depth[i + 1].mean; });
  write_column(group, "error", "MeV", bins,
               [&](std::size_t i) { return results.depth[i + 1].error; });
  group.createAttribute("deposit_before", results.depth.front().mean);
  group.createAttribute("deposit_beyond", results.depth.back().mean);
}

void write_exit_angles(HighFive::Group group, const Results& results) {
  std::vector<double> counts(angle_bins);
  for (const EventTally& event : results.events) {
    if (event.primary_exits == 0) continue;
    ++counts[std::min(static_cast<std::size_t>(exit_degrees(event) / 180 * angle_bins),
                      angle_bins - 1)];
  }
  const auto events = static_cast<double>(results.events.size());
  write_edges(group, "degree", angle_bins, 0, 180);
  write_column(group, "fraction", "1", angle_bins,
               [&](std::size_t i) { return counts[i] / events; });
  write_column(group, "error", "1", angle_bins, [&](std::size_t i) {
    return std::sqrt(counts[i] * (1 - counts[i] / events)) / events;
  });
}

}  // namespace

void write_arrays(const std::filesystem::path& file, const Results& results) {
  write_hdf5(file, [&] {
    HighFive::File out(file.string(), HighFive::File::Truncate, unbuffered());
    out.createAttribute("schema", schema);
    out.createAttribute("version", std::string(TERCET_VERSION));
    write_events(out.createGroup("events"), results);
    write_depth(out.createGroup("depth"), results);
    if (results.has_exit_angles) write_exit_angles(out.createGroup("exit_angle"), results);
    out.flush();
  });
}

}  // namespace tercet::transport
