#pragma once

#include "transport/scoring/table.hpp"

namespace tercet::transport {

/// A ROOT file, by Geant4's writer. Each table is a TTree, `about` too, and the tree `units` has
/// those of every column.
std::unique_ptr<TableFile> root_tables(const std::filesystem::path& file);
std::unique_ptr<TableSource> root_source(const std::filesystem::path& file, const Table& like);
void check_root_rows(uint64_t rows);

inline constexpr TableFormat root_format{root_tables, root_source, check_root_rows};

}  // namespace tercet::transport
