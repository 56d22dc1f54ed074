#include "cli/transport_files.hpp"

#include "cli/console.hpp"
#include "cli/crash_guard.hpp"
#include "core/errors.hpp"
#include "core/io/output_folder.hpp"
#include "core/trace/scope.hpp"
#include "transport/geant4/root_tables.hpp"
#include "transport/resume/ledger_file.hpp"
#include "transport/scoring/arrays.hpp"

namespace tercet::cli {

using namespace transport;

namespace {

constexpr std::array result_names{summary_name, "transport.h5", "hits.h5", "hits.root"};

}  // namespace

TransportFiles::TransportFiles(const TransportJob& job, RunRecord& record,
                               const std::filesystem::path& folder, Checkpoints& checkpoints)
    : job_(job),
      record_(record),
      path_(folder),
      checkpoints_(checkpoints),
      keeping_{&checkpoints, [this] { save(); }} {
  checkpoints.identify(physics_of(job.model, record, job.settings));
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
  if (checkpoints.continues_results()) {
    for (const char* name : result_names) folder_->resume(name);
  } else if (writer_ && parts_->extends_file()) {
    folder_->resume(record.hits->file());
  }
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
    const trace::Scope scope("check hits");
    const std::vector<uint64_t> parts = earlier.array<uint64_t>("hit_parts");
    guard_against_crash(
        fmt::format("cannot resume from {}: its hits are damaged", earlier.file().string()),
        [&] { parts_->restore(parts, writer_->columns(), earlier); });
  }
  keeping_.ledger = restore_ledger(earlier, job_.model, job_.settings, tell);
  const uint32_t events = job_.settings.events;
  tell("note", fmt::format("resuming with {} of {} events done",
                           events - keeping_.ledger.events_left(), events));
}

/// An earlier run's files go to the backup together. Those that this run continues are replaced.
void TransportFiles::publish() {
  for (const char* name : result_names) folder_->supersede(name);
  if (!checkpoints_.holds_file()) folder_->supersede(Checkpoints::file_name);
  if (!checkpoints_.owns_file() && exists(path_ / Checkpoints::file_name))
    folder_->supersede(HitParts::folder_name);
  folder_->publish(tell);
}

void TransportFiles::write_checkpoint() {
  checkpoints_.write([&](CheckpointWriter& file) {
    transport::save(keeping_.ledger, job_.settings, file);
    file.array("primaries", primaries_);
    file.array("hit_parts", writer_ ? parts_->list() : std::vector<uint64_t>());
  });
}

void TransportFiles::seal() {
  if (folder_) publish();
  if (writer_) {
    writer_->flush();
    parts_->seal();
  }
}

void TransportFiles::save() {
  seal();
  write_checkpoint();
}

void TransportFiles::fail_after_results(const std::exception& error) const {
  throw std::runtime_error(
      fmt::format("the results in {} are complete, but their checkpoint is not: {}", path_.string(),
                  error.what()));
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
  write_summary(folder_->draft(summary_name), job_.model, record_, results);
  publish();
}

void TransportFiles::finish(Results results, const Stopwatch& clock) {
  const auto lend_events = [&] { std::swap(keeping_.ledger.events, results.events); };
  // Joining the hits may take long, and a kill meanwhile should lose no event.
  if (record_.hits && checkpoints_.owns_file()) {
    seal();
    lend_events();
    try {
      write_checkpoint();
    } catch (const std::runtime_error& error) {
      if (!folder_) throw;
      // The other ranks are left waiting in that checkpoint, so there can be no other.
      lend_events();
      write_results(results, clock);
      fail_after_results(error);
    }
    lend_events();
  }
  if (folder_) write_results(results, clock);
  if (checkpoints_.wanted_at_end()) {
    lend_events();
    if (writer_) parts_->settle();
    try {
      write_checkpoint();
    } catch (const std::runtime_error& error) {
      if (!folder_) throw;
      fail_after_results(error);
    }
  }
  if (writer_) parts_->remove_spare_parts();
}

}  // namespace tercet::cli
