#include "cli/transport_files.hpp"

#include "cli/console.hpp"
#include "cli/crash_guard.hpp"
#include "core/errors.hpp"
#include "core/io/summary.hpp"
#include "transport/geant4/root_tables.hpp"
#include "transport/resume/ledger_file.hpp"
#include "transport/scoring/arrays.hpp"

namespace tercet::cli {

using namespace transport;

namespace {

/// Each rank reads the inputs for itself, and a node may have its own copy of a file.
void check_agreement(const Json& physics, const comm::Group& ranks) {
  const std::string own = json_text(physics);
  std::string first = own;
  ranks.broadcast(first);
  if (first != own) {
    const Json patch = Json::diff(Json::parse(first), Json::parse(own));
    throw InputError(fmt::format("{}: rank {} has read other input than rank 0",
                                 patch.at(0).at("path").get<std::string>().substr(1),
                                 ranks.rank()));
  }
  ranks.wait_for_all();
}

}  // namespace

TransportFiles::TransportFiles(const TransportJob& job, RunRecord& record,
                               const std::filesystem::path& folder, Checkpoints& checkpoints)
    : job_(job),
      record_(record),
      path_(folder),
      checkpoints_(checkpoints),
      keeping_{&checkpoints, [this] { save(); }} {
  const Json physics = physics_of(job.model, record, job.settings);
  check_agreement(physics, record.device.ranks);
  checkpoints.identify(physics);
  if (!record.device.ranks.first()) return;
  if (job.primaries) primaries_ = {job.primaries->events.size(), job.primaries->digest};
  if (record.hits) {
    auto parts = std::make_unique<HitParts>(
        folder / record.hits->file(), record.hits->format == "root" ? root_format : hdf5_format);
    parts_ = parts.get();
    writer_.emplace(job.model, job.recording, job.settings.events, std::move(parts));
  }
  if (checkpoints.earlier() != nullptr) restore(*checkpoints.earlier());
  folder_.emplace(folder);
}

/// The events that the earlier run was given have to be the same. More may follow them.
void TransportFiles::check_primaries(const CheckpointReader& earlier) const {
  const PrimaryCensus& census = *job_.primaries;
  std::array<uint64_t, 2> words{};
  earlier.read<uint64_t>("primaries", 0, words);
  const uint64_t events = words[0];
  const auto digest_now = [&]() -> std::optional<uint64_t> {
    if (events == census.events.size()) return census.digest;
    try {
      return survey_primaries(census.file, job_.model, static_cast<uint32_t>(events)).digest;
    } catch (const InputError&) {
      return std::nullopt;
    }
  };
  if (digest_now() == words[1]) return;
  earlier.refuse(fmt::format(
      "it is of different physics: primaries were {} events that {} does not start with", events,
      census.file.string()));
}

void TransportFiles::restore(const CheckpointReader& earlier) {
  if (job_.primaries) check_primaries(earlier);
  if (writer_) {
    const CrashGuard guard(
        fmt::format("cannot resume from {}: its hits are damaged", earlier.file().string()));
    parts_->restore(earlier.array<uint64_t>("hit_parts"), writer_->columns(), earlier);
  }
  keeping_.ledger = restore_ledger(earlier, job_.model, job_.settings, tell);
  const uint32_t events = job_.settings.events;
  tell("note", fmt::format("resuming with {} of {} events done",
                           events - keeping_.ledger.events_left(), events));
}

/// An earlier run's files go to the backup together. Those that this run continues are replaced.
void TransportFiles::publish() {
  const auto files = {"summary.json", "transport.h5", "hits.h5", "hits.root"};
  if (checkpoints_.owns_file()) {
    for (const char* name : files) folder_->resume(name);
  } else {
    for (const char* name : files) folder_->supersede(name);
    folder_->supersede(Checkpoints::file_name);
    if (exists(path_ / Checkpoints::file_name)) folder_->supersede(HitParts::folder_name);
  }
  if (const auto backup = folder_->publish())
    tell("note", "earlier results moved to " + backup->string());
}

void TransportFiles::write_checkpoint() {
  checkpoints_.write([&](CheckpointWriter& file) {
    transport::save(keeping_.ledger, job_.settings, file);
    file.array("primaries", primaries_);
    file.array("hit_parts", writer_ ? parts_->list() : std::vector<uint64_t>());
  });
}

void TransportFiles::save() {
  if (folder_) publish();
  if (writer_) {
    writer_->flush();
    parts_->seal();
  }
  write_checkpoint();
}

void TransportFiles::write_results(const Results& results, const Stopwatch& clock) {
  if (writer_) {
    folder_->draft(record_.hits->file());
    parts_->join(writer_->columns());
    writer_->close();
    record_.hits->count = parts_->rows();
  }
  write_arrays(folder_->draft("transport.h5"), results);
  record_.total_seconds = clock.seconds();
  write_summary(folder_->draft("summary.json"), job_.model, record_, results);
  publish();
}

void TransportFiles::finish(Results results, const Stopwatch& clock) {
  const auto lend_events = [&] { std::swap(keeping_.ledger.events, results.events); };
  const bool has_checkpoint = checkpoints_.owns_file();
  // Joining the hits may take long, and a kill meanwhile should lose no event.
  if (record_.hits && has_checkpoint) {
    lend_events();
    save();
    lend_events();
  }
  if (folder_) write_results(results, clock);
  if (has_checkpoint || checkpoints_.wanted_at_end()) {
    lend_events();
    if (writer_) parts_->settle();
    write_checkpoint();
  }
  if (writer_) parts_->remove_spare_parts();
}

}  // namespace tercet::cli
