// The terms that STATIS adds to others or leaves out, each by itself.
#pragma once

#include "md/output/columns.hpp"

namespace tercet::md::output {

/// A value of a record, under its key in summary.json.
struct Quantity {
  const char* key;
  std::size_t column;
  const char* unit = nullptr;  ///< null for an energy
};

/// Those that the force field has. Pair potentials are among them if STATIS adds others to them.
std::vector<Quantity> terms_of(const ForceField& field);

/// Has the columns of all terms, in the job's units.
Record record_of_terms(const dlpoly::Job& job, const Sample& sample);

}  // namespace tercet::md::output
