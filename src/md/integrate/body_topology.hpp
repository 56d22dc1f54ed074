#pragma once

#include "md/cell.hpp"
#include "md/model.hpp"

namespace tercet::md {

/// For the molecule that the model has just been given. The bodies of the copies in `cargo` join
/// it.
void add_bodies(Model& model, const Molecule& molecule, const Cell& cell, const comm::Group& ranks,
                Cargo& cargo);

}  // namespace tercet::md
