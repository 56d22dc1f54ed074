#pragma once

#include <filesystem>
#include <string>

#include "transport/field/fields.hpp"

namespace tercet::transport {

/// Reads a table of `r z Br Bz [Bphi]` or `x y z Bx By Bz`, as docs/transport-io.md describes it.
/// Whatever is wrong with the file is an InputError.
FieldMap read_field_map(const std::filesystem::path& file);

/// Its grid and its peak in one line, in which a wrong unit shows.
std::string describe(const FieldMap& map);

}  // namespace tercet::transport
