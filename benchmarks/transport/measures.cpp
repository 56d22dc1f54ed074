#include <fmt/format.h>

#include <functional>

#include "problems.hpp"

namespace tercet::transport {
namespace {

/// A measure's worth is the speed with it over the speed without it. All else is as by default.
struct Measure {
  std::string name;
  std::function<void(Settings&)> with, without;
};

std::vector<Measure> measures() {
  std::vector<Measure> all;
  for (const std::string_view name : std::span(track_orders).subspan(1)) {
    all.push_back({fmt::format("Track order `{}`, against `none`", name),
                   [name](Settings& s) { s.track_order = parse_track_order(name); },
                   [](Settings& s) { s.track_order = TrackOrder::none; }});
  }
  const auto add = [&](const char* name, std::function<void(Settings&)> without) {
    all.push_back({name, [](Settings& /*as_by_default*/) {}, std::move(without)});
  };
  add("10 field substeps at most, against 1,000", [](Settings& s) { s.max_substeps = 1000; });
  add("Stream-ordered memory", [](Settings& s) { s.measures.stream_ordered_memory = false; });
  add("Secondaries inherit their place", [](Settings& s) { s.measures.inherit_places = false; });
  add("Graphs", [](Settings& s) { s.measures.graphs = false; });
  add("Woodcock tracking", [](Settings& s) { s.woodcock = false; });
  add("Kernels for the geometry's repertoire",
      [](Settings& s) { s.measures.lean_kernels = false; });
  return all;
}

/// Times each distinct variant of one problem once.
class Variants {
 public:
  Variants(const Problem& problem, const Device& device)
      : problem_(problem),
        device_(device),
        model_(problem.load()),
        usual_(complete(problem.settings(device), model_, device)) {}

  /// Primaries per second, and their spread.
  std::pair<double, double> usual() {
    const Timing timing = time(usual_);
    return {usual_.events / timing.seconds, timing.spread};
  }

  std::string worth(const Measure& measure) {
    Settings with = usual_;
    Settings without = usual_;
    measure.with(with);
    measure.without(without);
    if (key_of(with) == key_of(without)) return "not used";
    return fmt::format("{:.2f}", time(without).seconds / time(with).seconds);
  }

 private:
  /// Equal for settings that run the same code.
  [[nodiscard]] std::string key_of(const Settings& s) const {
    const bool gpu = device_.gpu.has_value();
    return fmt::format("{} {} {} {} {} {} {}", name_of(s.track_order),
                       problem_.tesla != 0 ? s.max_substeps : 0,
                       gpu && s.measures.stream_ordered_memory, s.measures.inherit_places,
                       gpu && s.measures.graphs, s.woodcock && !model_.envelopes.labels.empty(),
                       static_cast<int>(repertoire_for(model_, s)));
  }

  Timing time(const Settings& settings) {
    const auto [known, fresh] = timings_.try_emplace(key_of(settings));
    if (fresh) {
      known->second = median_of(
          settings, [&](const Settings& s) { return time_tercet(problem_, model_, s, device_); });
    }
    return known->second;
  }

  const Problem& problem_;
  const Device& device_;
  Model model_;
  Settings usual_;
  std::map<std::string, Timing> timings_;
};

}  // namespace

void print_measures(const Device& device) {
  const std::vector<Measure> all = measures();
  std::vector<std::string> rows{"| " + device.name() + " |", "|---|",
                                "| Primaries per second, by default |",
                                "| Spread over three seeds |"};
  for (const Measure& measure : all) rows.push_back("| " + measure.name + " |");
  for (const Problem& problem : problems) {
    fmt::print(stderr, "timing {}\n", problem.name);
    Variants variants(problem, device);
    const auto [rate, spread] = variants.usual();
    rows[0] += fmt::format(" {} |", problem.name);
    rows[1] += "---|";
    rows[2] += fmt::format(" {:.0f} |", rate);
    rows[3] += fmt::format(" {:.1f} % |", 100 * spread);
    for (std::size_t k = 0; k < all.size(); ++k)
      rows[4 + k] += fmt::format(" {} |", variants.worth(all[k]));
  }
  for (const std::string& row : rows) fmt::print("{}\n", row);
}

}  // namespace tercet::transport
