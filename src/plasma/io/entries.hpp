#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "core/io/summary.hpp"

namespace tercet::plasma::io {

/// The key or table that `written` is but for its letter case, or else `written`.
std::string known_name(std::string_view written);

/// What the user wrote, by `table.key`. Each value remembers its place, for complaints about it.
class Entries {
 public:
  struct Entry {
    Json value;
    std::string origin;
  };

  /// Each of `settings` is "table.key=value", and overrides the file.
  Entries(const std::filesystem::path& file, std::span<const std::string> settings);

  [[nodiscard]] const auto& all() const { return entries_; }
  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }

  /// The file that a key names: from the case file's folder, or in --set from the working one.
  [[nodiscard]] std::filesystem::path path(std::string_view name) const;
  /// Forgets the file's `name` if --set gives `rival`, which takes its place.
  void give_way(std::string_view name, std::string_view rival);

  /// Throws InputError, with the place of the key if the user gave it.
  [[noreturn]] void refuse(std::string_view name, std::string_view why) const;
  /// Likewise, quoting `value`, which is the user's or the default.
  [[noreturn]] void refuse(std::string_view name, const Json& value,
                           std::string_view expected) const;

 private:
  std::string file_;
  std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace tercet::plasma::io
