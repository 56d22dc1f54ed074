#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tercet {

struct Unit {
  std::string_view symbol;
  double size;  ///< in the unit of a bare number
};

// The parsers throw an InputError that quotes the text; the caller adds where it came from.

/// A finite number with an optional unit, such as "10GeV" or "-22 cm".
double parse_quantity(std::string_view text, std::span<const Unit> units);

/// A whole number from `least` to `most`. "1e6" is one.
std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most);

/// Exactly `count` items separated by commas. `form` shows the user what is expected.
std::vector<std::string_view> parse_list(std::string_view text, std::size_t count,
                                         std::string_view form);

/// To so many significant digits, so that a record does not depend on the last bits.
double rounded(double value, int digits);

/// One line that is safe on a terminal: runs of white space and control characters become a space.
std::string printable(std::string_view text);

/// Sixteen hexadecimal digits that tell texts apart, the same on every machine: FNV-1a.
std::string digest(std::string_view text);

/// Levenshtein's: the fewest letters to insert, delete or replace. Case does not count.
std::size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace tercet
