#pragma once

#include <functional>
#include <string>

#include "md/dlpoly/job.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {

using AppendAtom = std::function<void(std::string& text, uint32_t atom, const Site& site)>;

/// Writes each atom's lines in order. Blocks of atoms are formatted on up to `threads` threads,
/// since one cannot keep up with a GPU. Each rank formats its own atoms, and the first writes all.
void write_atom_lines(TextFile& file, const dlpoly::Job& job, int threads,
                      const AppendAtom& append);

}  // namespace tercet::md::output
