// Numbers as DL_POLY and Fortran spell them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "md/dlpoly/text_file.hpp"

namespace tercet::md::dlpoly {

/// A finite number such as 1, .5, +1e-3, 1D-3, 9.661-1 or -6/5.
std::optional<double> to_number(std::string_view word);

/// True for whatever was meant as a number, valid or not, as opposed to a remark.
bool looks_like_number(std::string_view word);

/// Such as "3,405", which may be one number or two.
bool has_decimal_comma(std::string_view word);

/// An excerpt of the word, with the likely reason why it cannot be read.
std::string describe(std::string_view word);

/// Reads numbers from the front of the current line until `values` is full or the line or its
/// numbers end, and returns their count. Commas, repeats (3*0.0) and touching fields are allowed.
std::size_t read_numbers(const TextFile& file, std::span<double> values);

}  // namespace tercet::md::dlpoly
