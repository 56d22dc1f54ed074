// A simulation's main results under their names, for the terminal, summary.json and a scan.
#pragma once

#include "plasma/io/outcome.hpp"

namespace tercet::plasma::io {

struct Headline {
  const char* name;
  const char* label;  ///< for a terminal
  std::string_view units;
  Average average;
};

struct Headlines {
  const char* name;  ///< in summary.json
  std::vector<Headline> items;
};

/// Those of the kind of run, and then any power balance. Which there are depends only on the case,
/// so empty findings give them all as NaN.
std::vector<Headlines> headlines_of(const Case& given, const Findings& findings = {});

/// Those that have a dimension, for a case with Case::units.
Headlines in_si(const Case& given, const Headlines& group);

}  // namespace tercet::plasma::io
