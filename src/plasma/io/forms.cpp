#include "plasma/io/forms.hpp"

#include <cmath>
#include <limits>

namespace tercet::plasma::io {
namespace {

std::optional<double> number_in(const Json& value, Range allowed) {
  if (!value.is_number() || !allowed.holds(value.get<double>())) return std::nullopt;
  return value.get<double>();
}

}  // namespace

Form<double> number(double least, double most) {
  return {fmt::format("a number from {:g} to {:g}", least, most),
          [=](const Json& value) { return number_in(value, {least, most}); }};
}

Form<double> positive(double most) {
  return {fmt::format("a number above 0 and at most {:g}", most),
          number(std::numeric_limits<double>::min(), most).parse};
}

Form<std::uint32_t> count(std::uint32_t least, std::uint32_t most) {
  return {least == most ? fmt::format("{}", least)
                        : fmt::format("a whole number from {} to {}", least, most),
          [=](const Json& value) -> std::optional<std::uint32_t> {
            const auto real = number_in(value, {1.0 * least, 1.0 * most});
            if (!real || *real != std::floor(*real)) return std::nullopt;
            return static_cast<std::uint32_t>(*real);
          }};
}

Form<bool> truth() {
  return {"true or false", [](const Json& value) {
            return value.is_boolean() ? std::optional(value.get<bool>()) : std::nullopt;
          }};
}

Form<std::string> text(std::string expected) {
  return {std::move(expected),
          [](const Json& value) {
            const std::string given = value.is_string() ? value.get<std::string>() : "";
            return given.empty() ? std::nullopt : std::optional(given);
          },
          [](const std::string& value) { return value.empty() ? Json() : Json(value); }};
}

Form<Range> range(double most) {
  return {fmt::format("[low, high] with 0 <= low < high <= {:g}", most),
          [=](const Json& value) -> std::optional<Range> {
            if (!value.is_array() || value.size() != 2) return std::nullopt;
            const auto low = number_in(value[0], {0, most});
            const auto high = number_in(value[1], {0, most});
            if (!low || !high || *low >= *high) return std::nullopt;
            return Range{*low, *high};
          },
          [](const Range& value) { return Json{value.low, value.high}; }};
}

}  // namespace tercet::plasma::io
