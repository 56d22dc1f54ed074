// The forms that a key's value can take.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/io/summary.hpp"
#include "core/io/words.hpp"
#include "plasma/case.hpp"

namespace tercet::plasma::io {

template <class T>
struct Form {
  std::string expected;                                ///< in words
  std::function<std::optional<T>(const Json&)> parse;  ///< empty for what is not expected
  std::function<Json(const T&)> echo = [](const T& value) { return Json(value); };
};

Form<double> number(double least, double most);
Form<double> positive(double most);
Form<std::uint32_t> count(std::uint32_t least, std::uint32_t most);
Form<bool> truth();
/// Any string but the empty one, whose echo is null.
Form<std::string> text(std::string expected);
/// [low, high], with 0 <= low < high <= most.
Form<Range> range(double most);

/// One of `names`, in any case. They are in lower case, and in the order of the enumerators.
template <class Enum>
Form<Enum> word(const std::vector<std::string>& names) {
  return {fmt::format("one of \"{}\"", fmt::join(names, "\", \"")),
          [=](const Json& value) -> std::optional<Enum> {
            const auto name = std::ranges::find(
                names, value.is_string() ? lower_case(value.get<std::string>()) : "");
            if (name == names.end()) return std::nullopt;
            return static_cast<Enum>(name - names.begin());
          },
          [=](const Enum& value) { return Json(names[static_cast<std::size_t>(value)]); }};
}

/// A list, or one item alone.
template <class T>
Form<std::vector<T>> list(const Form<T>& item, std::size_t most) {
  return {fmt::format("{}, or a list of up to {} of them", item.expected, most),
          [=](const Json& value) -> std::optional<std::vector<T>> {
            std::vector<T> items;
            for (const Json& each : value.is_array() ? value : Json::array({value})) {
              const std::optional<T> parsed = item.parse(each);
              if (!parsed) return std::nullopt;
              items.push_back(*parsed);
            }
            if (items.empty() || items.size() > most) return std::nullopt;
            return items;
          }};
}

/// For a key with no default. Its echo is null while it has no value.
template <class T>
Form<std::optional<T>> if_given(const Form<T>& form) {
  return {form.expected,
          [=](const Json& value) {
            const std::optional<T> parsed = form.parse(value);
            return parsed ? std::optional<std::optional<T>>(parsed) : std::nullopt;
          },
          [=](const std::optional<T>& value) { return value ? form.echo(*value) : Json(); }};
}

}  // namespace tercet::plasma::io
