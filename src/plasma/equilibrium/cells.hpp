// The lines and cells of a table, as spreadsheets and scripts write them.
#pragma once

#include <vector>

#include "core/io/text_reader.hpp"

namespace tercet::plasma {

using Cells = std::vector<std::string>;

/// Unquoted and trimmed, without the empty ones at the end. A space as the separator stands for any
/// run of white space; if `joins_units`, a word in brackets then belongs to the one before.
Cells cells_of(std::string_view line, char separator, bool joins_units = true);

/// With a decimal point or comma. Empty unless that is all of the cell.
std::optional<double> number_in(std::string_view cell);

bool starts_with_number(std::string_view line);
bool is_comment(std::string_view line);
std::string_view uncommented(std::string_view line);
/// The next line that holds more than a comment or separators.
std::optional<std::string_view> next_content(TextReader& file);

}  // namespace tercet::plasma
