#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/device/device.hpp"
#include "core/errors.hpp"
#include "core/precision.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is CLI11's.
namespace CLI {
class App;
}

namespace tercet::cli {

struct OptionSpec {
  std::string_view name;  ///< without dashes
  std::string_view form;  ///< of its value, for --help; empty for a flag
  std::string_view help;
};

DeviceRequest parse_device(const std::string& text);
Precision parse_precision(const std::string& text);

/// The options of a command as text, from the command line or else from a TOML file. Each value
/// remembers where it came from, so that a complaint about it can say so.
class Options {
 public:
  /// Adds the options to `command`, with those that every engine takes, such as --out and --device.
  /// One of those in `specs` replaces the usual one.
  Options(CLI::App& command, std::span<const OptionSpec> specs);
  Options(const Options&) = delete;
  Options& operator=(const Options&) = delete;

  void set(const std::string& name, const std::string& text, const std::string& origin);

  /// Fills in what the command line left out. `file_key` is a key that only a file can have.
  void read_toml(const std::filesystem::path& file, std::string_view file_key);

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }

  /// False unless it is given.
  [[nodiscard]] bool flag(const std::string& name) const;

  /// `parse` of a value, which must be there.
  template <class Parse>
  [[nodiscard]] auto get(const std::string& name, Parse parse) const {
    const Value& value = find(name);
    try {
      return parse(value.text);
    } catch (const InputError& error) {
      throw InputError(value.origin + ": " + error.what());
    }
  }

  template <class Parse, class T>
  [[nodiscard]] T get(const std::string& name, Parse parse, T fallback) const {
    return has(name) ? static_cast<T>(get(name, parse)) : std::move(fallback);
  }

  /// A path in a TOML file is relative to that file.
  [[nodiscard]] std::filesystem::path path(const std::string& name) const;

  [[nodiscard]] Device device() const;
  [[nodiscard]] std::filesystem::path output_folder() const;

 private:
  struct Value {
    std::string text, origin;
    std::filesystem::path base;
  };
  [[nodiscard]] const Value& find(const std::string& name) const;

  std::map<std::string, std::string, std::less<>> forms_;
  std::map<std::string, Value> values_;
};

}  // namespace tercet::cli
