#include "core/tune/store.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>

#include "core/errors.hpp"
#include "core/io/json_file.hpp"
#include "core/io/output_folder.hpp"
#include "core/io/text.hpp"
#include "core/io/whole_file.hpp"

namespace tercet::tune {
namespace {

namespace fs = std::filesystem;

constexpr int schema = 1;

/// Clusters share home folders among nodes with different processors.
std::string model_of(const Device& device) {
  if (device.gpu) return device.name();
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name"))
      return printable(line.substr(line.find(':') + 1)) + ": " + device.name();
  }
  return device.name();
}

}  // namespace

fs::path tuning_folder() {
  for (const auto& [variable, below] : {std::pair{"TERCET_TUNING_DIR", ""},
                                        {"XDG_CACHE_HOME", "tercet/tuning"},
                                        {"HOME", ".cache/tercet/tuning"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return fs::path(value) / below;
  }
  return {};
}

Store::Store(const Problem& problem, const Device& device)
    : problem_(problem),
      subject_{
          {"engine", problem.engine}, {"device", model_of(device)}, {"problem", problem.likeness}},
      file_(tuning_folder()) {
  if (!file_.empty())
    file_ /= fmt::format("{}-{}.json", problem.engine, digest(json_text(subject_)));
}

Choice Store::read() const {
  const Json stored = read_json(file_);
  const auto has = [&](const std::string& key, const Json& value) {
    // As plain JSON, whose keys have no order.
    return stored.contains(key) && nlohmann::json(stored[key]) == nlohmann::json(value);
  };
  if (!stored.contains("values") || !stored.contains("version"))
    throw InputError("it holds no tuning");
  if (!has("schema", schema) || !has("version", TERCET_VERSION))
    throw InputError("it is stale, from another version of Tercet");
  for (const auto& [key, value] : subject_.items()) {
    if (!has(key, value)) throw InputError("it is stale, made for another " + key);
  }
  problem_.check(stored["values"]);
  if (stored["values"].size() != problem_.parameters.size())
    throw InputError("it lacks a parameter");
  return stored["values"];
}

std::optional<Choice> Store::load(const Tell& tell) const {
  if (std::error_code unreadable; !fs::exists(file_, unreadable)) return std::nullopt;
  try {
    return read();
  } catch (const InputError& error) {
    tell("warning", fmt::format("ignoring the tuning file {}: {}; `tercet tune` replaces it",
                                file_.string(), error.what()));
    return std::nullopt;
  }
}

void Store::prepare() const {
  if (file_.empty())
    throw InputError("there is no folder for tunings: set TERCET_TUNING_DIR or HOME");
  if (const std::error_code error = prepare_folder(file_.parent_path())) {
    throw InputError(fmt::format("cannot keep tunings in '{}': {}; set TERCET_TUNING_DIR",
                                 file_.parent_path().string(), error.message()));
  }
}

void Store::save(const Outcome& outcome) const {
  Json stored{{"schema", schema}, {"version", TERCET_VERSION}};
  stored.update(subject_);
  stored["values"] = outcome.best().choice;
  stored["default_speed"] = outcome.usual.speed;
  stored["speed"] = outcome.best().speed;
  stored["noise"] = outcome.noise;
  replace_text(file_, json_text(stored));
}

}  // namespace tercet::tune
