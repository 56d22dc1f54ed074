#pragma once

#include "transport/scoring/table.hpp"

namespace tercet::transport {

/// A ROOT file, by Geant4's writer. Each table is a TTree, `about` too, and the tree `units` has
/// those of every column.
std::unique_ptr<TableFile> root_tables(const std::filesystem::path& file);

}  // namespace tercet::transport
