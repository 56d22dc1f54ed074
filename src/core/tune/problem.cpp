#include "core/tune/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/errors.hpp"
#include "core/io/text.hpp"

namespace tercet::tune {

Parameter numbers(std::string name, std::vector<Json> values, const Json& usual) {
  if (std::ranges::count(values, usual) == 0) values.push_back(usual);
  std::ranges::sort(values, {}, [](const Json& value) { return value.get<double>(); });
  return {std::move(name), values, usual};
}

Choice Problem::usual() const {
  Choice choice = Json::object();
  for (const Parameter& parameter : parameters) choice[parameter.name] = parameter.usual;
  return choice;
}

void Problem::check(const Json& values) const {
  if (!values.is_object()) throw InputError("expected names with values");
  for (const auto& [name, value] : values.items()) {
    const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
    if (parameter == parameters.end()) {
      throw InputError(
          fmt::format("found '{}', expected one of {}", name,
                      fmt::join(parameters | std::views::transform(&Parameter::name), ", ")));
    }
    if (std::count(parameter->values.begin(), parameter->values.end(), value) == 0) {
      throw InputError(fmt::format("found {}, expected one of {}", text_of({{name, value}}),
                                   parameter->values.dump()));
    }
  }
}

Json parse_values(std::string_view text) {
  Json values = Json::object();
  const auto count = static_cast<std::size_t>(std::ranges::count(text, ',')) + 1;
  for (const std::string_view item : parse_list(text, count, "NAME=VALUE,...")) {
    const std::size_t sign = item.find('=');
    if (sign == std::string_view::npos)
      throw InputError(fmt::format("found '{}', expected NAME=VALUE", item));
    const std::string_view word = item.substr(sign + 1);
    const Json number = Json::parse(word, nullptr, false);
    values[item.substr(0, sign)] = number.is_number() ? number : Json(word);
  }
  return values;
}

std::string text_of(const Json& values) {
  std::vector<std::string> items;
  for (const auto& [name, value] : values.items()) {
    items.push_back(name + '=' + (value.is_string() ? value.get<std::string>() : value.dump()));
  }
  return fmt::format("{}", fmt::join(items, ","));
}

}  // namespace tercet::tune
