// The files of tabulated potentials. `energy_unit` is FIELD's, in internal units. All throw
// InputError.
#pragma once

#include <filesystem>
#include <functional>

#include "md/dlpoly/field.hpp"
#include "md/dlpoly/record.hpp"

namespace tercet::md::dlpoly {

/// Fills the table of each tabulated pair of `field`, and returns the distance that they reach.
double read_table(const std::filesystem::path& path, ForceField& field, double energy_unit);

/// Fills the curves of the metal of `field` from TABEAM, and returns warnings.
std::vector<std::string> read_metal_table(const std::filesystem::path& path, ForceField& field,
                                          MetalTableKind kind, double energy_unit);

using OpenInput = std::function<std::filesystem::path(const std::filesystem::path& name)>;

/// Gives each tabulated bonded term its table, from those of TABBND, TABANG, TABDIH and TABINV
/// that are needed. Returns the distance that the bonds' tables reach, or 0.
double read_bonded_tables(const FileNames& files, const OpenInput& path_of, ForceField& field,
                          double energy_unit);

/// No more than the file has room for, or the memory for so many `columns`. A repeat such as
/// 1000*0.0 lets a short file fill any number of those.
std::size_t take_point_count(const TextFile& file, Record& record, std::size_t least,
                             std::size_t columns);

/// Reads values from the lines that follow, and multiplies them by `unit`.
std::vector<double> read_column(TextFile& file, std::size_t points, double unit,
                                std::string_view what);

}  // namespace tercet::md::dlpoly
