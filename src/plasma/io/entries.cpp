#include "plasma/io/entries.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/io/text.hpp"
#include "core/io/toml.hpp"
#include "core/io/words.hpp"
#include "plasma/io/keys.hpp"

namespace tercet::plasma::io {
namespace {

constexpr const char* command_line = "--set";

Json json_from(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return integer->get();
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* truth = node.as_boolean()) return truth->get();
  if (node.is_table()) return Json::object();
  const auto* array = node.as_array();
  if (array == nullptr) return {};
  Json items = Json::array();
  for (const toml::node& item : *array) items.push_back(json_from(item));
  return items;
}

/// As TOML spells it. JSON has no word for NaN.
std::string spelled(const Json& value) {
  if (value.is_null()) return "a date or time";
  if (value.is_object()) return "a table";
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  if (!value.is_array()) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::vector<std::string> items(value.size());
  std::ranges::transform(value, items.begin(), spelled);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

/// A TOML value, or else the text as a string: the shell has removed any quotes around it.
Json value_from(const std::string& text) {
  try {
    const toml::table line = toml::parse(strict_toml("value = " + text));
    return line.size() == 1 ? json_from(line.at("value")) : Json(text);
  } catch (const toml::parse_error&) {
    return text;
  } catch (const InputError&) {
    return text;
  }
}

}  // namespace

std::string known_name(std::string_view written) {
  std::string_view found = written;
  for (const Key& key : keys()) {
    for (const std::string_view name : {key.name, key.name.substr(0, key.name.find('.'))}) {
      if (name == written) return std::string(name);
      if (same_word(name, written)) found = name;
    }
  }
  return std::string(found);
}

Entries::Entries(const std::filesystem::path& file, std::span<const std::string> settings)
    : file_(file.string()) {
  const auto add = [&](std::string_view written, const toml::key& key, const toml::node& node) {
    const std::string name = known_name(written);
    const Entry entry{json_from(node), fmt::format("{}:{}", file_, key.source().begin.line)};
    if (!entries_.emplace(name, entry).second) refuse(name, "found twice, expected once");
  };
  for (const auto& [key, node] : parse_toml(file)) {
    add(key.str(), key, node);
    if (!node.is_table()) continue;
    for (const auto& [inner, value] : *node.as_table()) {
      add(fmt::format("{}.{}", key.str(), inner.str()), inner, value);
    }
  }
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    const std::string name = known_name(printable(setting.substr(0, equals)));
    const bool is_whole = equals != std::string::npos && !name.empty();
    const Json value = is_whole ? value_from(printable(setting.substr(equals + 1))) : Json();
    if (!is_whole || value.is_object()) {
      throw InputError(fmt::format("--set: found '{}', expected table.key=value", setting));
    }
    entries_.insert_or_assign(name, Entry{value, command_line});
  }
}

std::filesystem::path Entries::path(std::string_view name) const {
  const Entry& entry = entries_.find(name)->second;
  const std::filesystem::path given = entry.value.get<std::string>();
  return entry.origin == command_line ? given : std::filesystem::path(file_).parent_path() / given;
}

void Entries::give_way(std::string_view name, std::string_view rival) {
  const auto own = entries_.find(name);
  const auto other = entries_.find(rival);
  if (own == entries_.end() || other == entries_.end()) return;
  if (own->second.origin != command_line && other->second.origin == command_line)
    entries_.erase(own);
}

void Entries::refuse(std::string_view name, std::string_view why) const {
  const auto entry = entries_.find(name);
  throw InputError(
      fmt::format("{}: {}: {}", entry == entries_.end() ? file_ : entry->second.origin, name, why));
}

void Entries::refuse(std::string_view name, const Json& value, std::string_view expected) const {
  refuse(name, fmt::format("{} {}, expected {}", has(name) ? "found" : "the default here is",
                           spelled(value), expected));
}

}  // namespace tercet::plasma::io
