#pragma once

#include <functional>
#include <string>

#include "md/output/text_file.hpp"
#include "md/system.hpp"

namespace tercet::md::output {

using AppendAtom = std::function<void(std::string& text, uint32_t atom, const Site& site)>;

/// Writes each atom's lines in order. Blocks of atoms are formatted on up to `threads` threads,
/// since one cannot keep up with a GPU.
void write_atom_lines(TextFile& file, const ForceField& field, int threads,
                      const AppendAtom& append);

}  // namespace tercet::md::output
