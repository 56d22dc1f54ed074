#pragma once

#include <string>
#include <vector>

#include "md/output/kept_part.hpp"
#include "md/output/paths.hpp"

namespace tercet::md::output {

struct EarlierOutputs {
  KeptPart statis, history;
  KeptParts analyses;
  uint64_t log_bytes = 0;  ///< of OUTPUT, to which a resumed run appends
  std::vector<std::string> notes;
};

/// The length of OUTPUT at a checkpoint, and a digest of its end, by which a run knows its files.
struct LogMark {
  uint64_t bytes = 0;
  std::string digest;  ///< empty if OUTPUT is not a file
};

LogMark mark_of_log(const std::filesystem::path& file, uint64_t bytes);

/// Moves earlier results to a `backup-N` in their folder, except what a restart appends to.
/// Whatever the run will then cut short or replace in place is copied there.
EarlierOutputs set_aside_earlier_outputs(const Paths& paths, const dlpoly::Job& job,
                                         const Timetable& timetable);

/// In place of that, for a run that resumes `now`. What the files have after it is dropped,
/// since the run writes it again; if it will not get so far, they are copied to a backup.
EarlierOutputs outputs_to_resume(const Paths& paths, const dlpoly::Job& job,
                                 const Timetable& timetable, Moment now, const LogMark& log);

/// Which of the results that are written whole at the end a resumed run has the sums of.
struct KeptSums {
  bool rdf = false, zdensity = false, vaf = false;
};

/// Moves the files of the others to a backup. Returns notes.
std::vector<std::string> set_aside_distributions(const Paths& paths, const dlpoly::Job& job,
                                                 KeptSums kept);

}  // namespace tercet::md::output
