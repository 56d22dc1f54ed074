#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <array>
#include <ranges>
#include <set>

#include "core/comm/world.hpp"
#include "core/io/text.hpp"
#include "core/io/toml.hpp"
#include "core/io/words.hpp"

namespace tercet::cli {
namespace {

constexpr std::array common_specs{
    OptionSpec{"out", "DIR", "Folder for the results (default: tercet-out)"},
    OptionSpec{"device", "auto|cpu|gpu", "Where to run (default: auto)"},
    OptionSpec{"threads", "N", "CPU threads (default: OMP_NUM_THREADS, or all cores)"},
    OptionSpec{"profile", "", "Print where the time went, and add that to summary.json"},
    OptionSpec{"trace", "FILE.pftrace", "Record the run for Perfetto"},
    OptionSpec{"trace-steps", "FIRST,LAST",
               "Trace and profile only these steps, or transport's rounds"},
    OptionSpec{"trace-limit", "SIZE", "Where the trace ends (default: 200 MB)"},
    OptionSpec{"no-tuning", "", "Ignore what `tercet tune` has found"},
    OptionSpec{"parameters", "NAME=VALUE,...", "In place of tuned or default values"},
    OptionSpec{"resume", "", "Continue from the checkpoint among the results"},
    OptionSpec{"checkpoint-every", "TIME|never", "Of the wall clock (default: 15min)"},
    OptionSpec{"time-limit", "TIME", "Write a checkpoint and stop before this (default: Slurm's)"},
    OptionSpec{"no-overlap", "", "Finish each halo exchange before other work, to measure it"},
    OptionSpec{"self-halo", "", "Have one rank send its halo to itself through MPI, to measure it"},
};

/// A TOML value as it would be written on the command line.
std::string text_of(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  const auto* array = node.as_array();
  if (array == nullptr)
    throw InputError(origin + ": expected a number, a string or a list of them, or true or false");
  std::vector<std::string> items;
  for (const toml::node& item : *array) items.push_back(text_of(item, origin));
  return fmt::format("{}", fmt::join(items, ","));
}

}  // namespace

DeviceRequest parse_device(const std::string& text) {
  if (text == "auto") return DeviceRequest::automatic;
  if (text == "cpu") return DeviceRequest::cpu;
  if (text == "gpu") return DeviceRequest::gpu;
  throw InputError(fmt::format("found '{}', expected auto, cpu or gpu", text));
}

Precision parse_precision(const std::string& text) {
  if (text == "mixed") return Precision::mixed;
  if (text == "double") return Precision::full;
  throw InputError("found '" + text + "', expected mixed or double");
}

Options::Options(CLI::App& command, std::span<const OptionSpec> specs) {
  for (const auto& group : {specs, std::span<const OptionSpec>(common_specs)}) {
    for (const OptionSpec& spec : group) {
      const std::string name(spec.name);
      if (!forms_.emplace(name, spec.form).second) continue;
      if (spec.form.empty()) {
        command.add_flag_callback(
            "--" + name, [this, name] { set(name, "true", "--" + name); }, std::string(spec.help));
        continue;
      }
      command
          .add_option_function<std::string>(
              "--" + name, [this, name](const std::string& text) { set(name, text, "--" + name); },
              std::string(spec.help))
          ->type_name(std::string(spec.form))
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }
  }
}

void Options::set(const std::string& name, const std::string& text, const std::string& origin) {
  values_[name] = {text, origin, {}};
}

void Options::read_toml(const std::filesystem::path& file, std::string_view file_key) {
  std::set<std::string> seen;
  for (const auto& [key, node] : parse_toml(file)) {
    std::string name = lower_case(key.str());
    std::ranges::replace(name, '_', '-');
    const std::string origin =
        fmt::format("{}:{}: {}", file.string(), key.source().begin.line, key.str());
    if (name != file_key && !forms_.contains(name)) {
      throw InputError(fmt::format("{}: unknown key, expected one of {}, {}", origin, file_key,
                                   fmt::join(std::views::keys(forms_), ", ")));
    }
    if (!seen.insert(name).second) throw InputError(origin + ": found twice, expected once");
    std::string text = text_of(node, origin);
    // A form lists its words between bars, in lower case.
    const std::string form = name == file_key ? "" : fmt::format("|{}|", forms_.at(name));
    if (form.find(fmt::format("|{}|", lower_case(text))) != std::string::npos)
      text = lower_case(text);
    values_.try_emplace(name, text, origin, file.parent_path());
  }
  if (!has(std::string(file_key))) {
    throw InputError(fmt::format("{}: the key '{}' is missing", file.string(), file_key));
  }
}

const Options::Value& Options::find(const std::string& name) const {
  if (!has(name)) throw InputError(fmt::format("--{} {} is required", name, forms_.at(name)));
  return values_.at(name);
}

bool Options::flag(const std::string& name) const {
  const auto parse = [](const std::string& text) {
    if (text == "true" || text == "false") return text == "true";
    throw InputError(fmt::format("found '{}', expected true or false", text));
  };
  return get(name, parse, false);
}

std::filesystem::path Options::path(const std::string& name) const {
  const Value& value = find(name);
  return value.base / value.text;
}

Device Options::device() const {
  const int threads =
      get("threads", [](const auto& text) { return parse_count(text, 1, 4096); }, 0);
  const DeviceRequest request = get("device", parse_device, DeviceRequest::automatic);
  Device chosen = choose_device(request, threads, comm::world());
  chosen.overlap = !flag("no-overlap");
  chosen.self_halo = flag("self-halo");
  if (chosen.self_halo && (chosen.ranks.network() == nullptr || !chosen.ranks.alone()))
    throw InputError("--self-halo needs one rank under a launcher, as with mpirun -n 1");
  return chosen;
}

std::filesystem::path Options::output_folder() const {
  return has("out") ? path("out") : "tercet-out";
}

}  // namespace tercet::cli
