#include "transport/scoring/hit_writer.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "core/errors.hpp"
#include "core/trace/scope.hpp"
#include "transport/input/primaries.hpp"

namespace tercet::transport {
namespace {

constexpr int32_t schema = 1;
constexpr uint32_t records_at_once = 1U << 18U;
constexpr int32_t no_copy = -1;

/// The most placements on the way from the world to a sensitive volume, and at least one.
std::size_t deepest_path(const Navigator& navigator, const std::vector<Role>& roles) {
  // Daughters come before their mothers, and the world is last.
  std::vector<std::size_t> depths(navigator.nodes[0].volume + std::size_t{1});
  std::size_t deepest = 1;
  for (std::size_t i = depths.size(); i-- > 0;) {
    const Volume& volume = navigator.volumes[i];
    if (roles[volume.label].watched) deepest = std::max(deepest, depths[i]);
    for (const Placement& placed :
         std::span(navigator.placements + volume.daughters.first, volume.daughters.count))
      depths[placed.volume] = std::max(depths[placed.volume], depths[i] + 1);
  }
  return deepest;
}

Vec3d origin_of(const Navigator& navigator, const Place& place) {
  Vec3d point{};
  for (const uint32_t node : place.nodes) {
    if (node != Node::none) point = navigator.nodes[node].frame.point_back(point);
  }
  return point;
}

Table volumes_of(const Model& model, const std::vector<Role>& roles) {
  Table table("volumes");
  table.add_columns<int32_t>({"volume"});
  table.add_columns<std::string>({"name", "material"});
  table.add_columns<float>({"birks"}, "mm/MeV");
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (!roles[i].watched) continue;
    const Label& label = model.labels[i];
    table.put(static_cast<int32_t>(i), label.name, model.materials[label.material], roles[i].birks);
  }
  return table;
}

}  // namespace

HitWriter::HitWriter(const Model& model, const Recording& recording, uint32_t events,
                     std::unique_ptr<TableFile> file)
    : model_(&model),
      recording_(&recording),
      events_(events),
      file_(std::move(file)),
      navigator_(model.geometry.navigator(memory_)),
      numbers_(number_places(navigator_)) {
  if (!(numbers_.count < 0x1p63))
    throw InputError("hits: the geometry has too many placed volumes to number them");
  hits_.add_columns<int64_t>({"event"});
  hits_.add_columns<int32_t>({"volume"});
  hits_.add_columns<int64_t>({"cell"});
  address_.copies.resize(deepest_path(navigator_, recording.roles));
  for (std::size_t level = 0; level < address_.copies.size(); ++level)
    hits_.add_columns<int32_t>({"copy" + std::to_string(level)});
  if (recording.stories) {
    hits_.add_columns<int32_t>({"primary", "track", "parent", "step", "pdg"});
    hits_.add_columns<double>({"x0", "y0", "z0", "x1", "y1", "z1"}, "mm");
    hits_.add_columns<double>({"t0", "t1"}, "ns");
    hits_.add_columns<float>({"energy", "deposit"}, "MeV");
    hits_.add_columns<float>({"length"}, "mm");
  } else {
    hits_.add_columns<double>({"x", "y", "z"}, "mm");
    hits_.add_columns<int32_t>({"time_bin"});
    hits_.add_columns<double>({"deposit"}, "MeV");
  }
}

bool HitWriter::is_sensitive(const Place& place) const {
  return recording_->roles[navigator_.volume_at(place).label].watched;
}

void HitWriter::begin_hit(uint32_t event, const Place& place) {
  if (hits_.rows() == rows_at_once) flush();
  if (!place.is(address_.place)) {
    address_.place = place;
    address_.volume = static_cast<int32_t>(navigator_.volume_at(place).label);
    address_.cell = 0;
    for (const uint32_t node : place.nodes) {
      if (node != Node::none) address_.cell += static_cast<int64_t>(numbers_.of_node[node]);
    }
    const std::vector<uint32_t> path = path_to(navigator_, place);
    std::ranges::fill(address_.copies, no_copy);
    std::ranges::transform(std::views::reverse(path), address_.copies.begin(),
                           [&](uint32_t placement) { return model_->copy_numbers[placement]; });
  }
  hits_.put(int64_t{event}, address_.volume, address_.cell);
  for (const int32_t copy : address_.copies) hits_.put(copy);
}

void HitWriter::add_cell(const CellDeposit& cell) {
  begin_hit(cell.event, cell.place);
  const Vec3d origin = origin_of(navigator_, cell.place);
  hits_.put(origin.x, origin.y, origin.z, static_cast<int32_t>(cell.time_bin), cell.energy);
}

void HitWriter::add_step(const Lineage& track, const Record& start, const Record& end) {
  begin_hit(numbering_.event, start.place);
  hits_.put(numbering_.primaries, track.track, track.parent, static_cast<int32_t>(end.number),
            pdg_code(start.particle));
  for (const Vec3d point : {start.position, end.position}) hits_.put(point.x, point.y, point.z);
  hits_.put(start.time, end.time, static_cast<float>(start.energy), end.step.deposit,
            end.step.length);
}

/// Tracks are numbered as they are met and written in that order, whatever order they were run in.
void HitWriter::add_shower(uint32_t event, std::span<const Record> records) {
  if (event != numbering_.event) numbering_ = {event};
  if (std::ssize(records) > std::numeric_limits<int32_t>::max() - numbering_.tracks)
    throw InputError("hits: an event has too many tracks to number them; use --hits cells");
  std::vector<Lineage> tracks{{records.data(), ++numbering_.tracks, 0}};
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Lineage track = tracks[i];
    // Every step into or in a sensitive volume is recorded, so the last record is where one starts.
    const Record* start = track.birth;
    for (const Record& record : records.subspan(1 + start->story.first, start->story.count)) {
      if (record.entry == Entry::birth) {
        tracks.push_back({&record, ++numbering_.tracks, track.track});
        continue;
      }
      if (is_sensitive(start->place)) add_step(track, *start, record);
      start = &record;
    }
  }
  ++numbering_.primaries;
}

void HitWriter::add(std::span<const Primary> primaries, const Harvest& harvest) {
  const trace::Scope scope("write hits");
  for (const CellDeposit& cell : harvest.cells) add_cell(cell);
  if (!recording_->stories) return;
  const std::vector<uint32_t>& starts = harvest.starts;
  for (uint32_t first = 0, end = 0; first < primaries.size(); first = end) {
    while (end < primaries.size() && starts[end] - starts[first] < records_at_once) ++end;
    const std::span<const Record> records = harvest.read({first, end - first});
    for (uint32_t i = first; i < end; ++i)
      add_shower(primaries[i].event,
                 records.subspan(starts[i] - starts[first], starts[i + 1] - starts[i]));
  }
}

void HitWriter::flush() {
  file_->append(hits_);
  written_ += hits_.rows();
  hits_.clear();
}

uint64_t HitWriter::close() {
  flush();
  file_->append(volumes_of(*model_, recording_->roles));
  Table about("about");
  about.add_columns<int32_t>({"schema", "time_bins"});
  about.add_columns<double>({"time_bin_width"}, "ns");
  about.add_columns<int64_t>({"events"});
  about.add_columns<std::string>({"kind", "version"});
  about.put(schema, static_cast<int32_t>(recording_->times.bins), recording_->times.width,
            int64_t{events_}, HitSettings{recording_->stories}.kind(), std::string(TERCET_VERSION));
  file_->close(about);
  return written_;
}

}  // namespace tercet::transport
