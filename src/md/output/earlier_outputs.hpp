#pragma once

#include <string>
#include <vector>

#include "md/output/kept_part.hpp"
#include "md/output/paths.hpp"

namespace tercet::md::output {

struct EarlierOutputs {
  KeptPart statis, history;
  std::vector<std::string> notes;
};

/// Moves earlier results to a `backup-N` in their folder, except what a restart appends to.
/// Whatever the run will then cut short or replace in place is copied there.
EarlierOutputs set_aside_earlier_outputs(const Paths& paths, const dlpoly::Job& job,
                                         const Timetable& timetable);

}  // namespace tercet::md::output
