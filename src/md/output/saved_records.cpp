// The Recorder's part of a checkpoint.
#include "core/io/summary.hpp"
#include "core/io/whole_file.hpp"
#include "md/output/recorder.hpp"

namespace tercet::md::output {
namespace {

constexpr const char* note_name = "records";

/// Each as its step, its time and its values.
template <class Records>
std::vector<double> flattened(const Records& records) {
  std::vector<double> flat;
  for (const Record& record : records) {
    flat.insert(flat.end(), {static_cast<double>(record.step), record.time});
    flat.insert(flat.end(), record.values.begin(), record.values.end());
  }
  return flat;
}

std::vector<Record> records_in(std::span<const double> flat, std::size_t columns) {
  std::vector<Record> records;
  for (; flat.size() >= 2 + columns; flat = flat.subspan(2 + columns)) {
    const auto values = flat.subspan(2, columns);
    records.push_back({static_cast<uint64_t>(flat[0]), flat[1], {values.begin(), values.end()}});
  }
  return records;
}

/// The arrays of a Track.
struct TrackNames {
  const char* last;
  const char* averages;
};

constexpr TrackNames record_names{"last_record", "averages"};
constexpr TrackNames term_names{"last_terms", "term_averages"};

void save_track(CheckpointWriter& writer, TrackNames names, const Track& track) {
  writer.array(names.last, flattened(std::array{track.last}));
  writer.array(names.averages,
               track.averages ? track.averages->flattened() : std::vector<double>());
}

Track saved_track(const CheckpointReader& reader, TrackNames names) {
  const std::vector<double> last = reader.array<double>(names.last);
  Track track{records_in(last, greater<std::size_t>(last.size(), 2) - 2).at(0), {}};
  if (const auto flat = reader.array<double>(names.averages); !flat.empty())
    track.averages.emplace(flat);
  return track;
}

}  // namespace

LogMark saved_log(const CheckpointReader& reader) {
  const Json note = reader.note(note_name);
  return {note.at("log_bytes"), note.at("log_digest")};
}

uint64_t saved_sample_step(const CheckpointReader& reader) {
  return static_cast<uint64_t>(reader.array<double>(record_names.last).at(0));
}

void Recorder::save(CheckpointWriter& writer) {
  frames_.drain();
  tables_.drain();
  std::vector<std::filesystem::path> files = paths_.of_analyses();
  files.insert(files.end(), {paths_.output, paths_.statis, paths_.history});
  for (const std::filesystem::path& file : files) {
    if (!is_special(file) && std::filesystem::is_regular_file(file)) sync_to_disk(file);
  }
  const LogMark log = job_.schedule.output_to_screen
                          ? LogMark{}
                          : mark_of_log(paths_.output, closed_at_ ? *closed_at_ : log_.bytes());
  writer.note(note_name, {{"log_bytes", log.bytes},
                          {"log_digest", log.digest},
                          {"blocks", blocks_},
                          {"timestep", timestep_}});
  save_track(writer, record_names, records_);
  if (terms_) save_track(writer, term_names, *terms_);
  writer.array("recent_records", flattened(rolling_.records()));
  writer.array("z_density", zdensity_ ? zdensity_->flattened() : std::vector<double>());
  analyses_.save(writer);
}

void Recorder::restore(const CheckpointReader& reader) {
  const Json note = reader.note(note_name);
  blocks_ = note.at("blocks");
  timestep_ = note.at("timestep");
  const std::size_t columns = columns_.labels().size();
  records_ = saved_track(reader, record_names);
  if (terms_) terms_ = saved_track(reader, term_names);
  sampled_ = records_.last.step;
  for (const Record& record : records_in(reader.array<double>("recent_records"), columns))
    rolling_.add(record);
  if (zdensity_) zdensity_->restore(reader.array<double>("z_density"));
  analyses_.restore(reader);
}

}  // namespace tercet::md::output
