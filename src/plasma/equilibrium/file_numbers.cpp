#include "plasma/equilibrium/file_numbers.hpp"

#include <fmt/format.h>

#include <iterator>

#include "core/io/text.hpp"

namespace tercet::plasma {

std::string digest_of(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) fmt::format_to(std::back_inserter(text), "{} ", number);
  return digest(text);
}

}  // namespace tercet::plasma
