#include "plasma/io/saved_run.hpp"

#include <fmt/format.h>

#include <numeric>

#include "plasma/diagnostics/sampler.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/timetable.hpp"
#include "plasma/io/variables.hpp"

namespace tercet::plasma::io {
namespace {

using std::uint64_t;
using Numbers = std::vector<double>;

constexpr auto timings = std::to_array<std::pair<const char*, double Outcome::*>>({
    {"timing.setup", &Outcome::setup_seconds},
    {"timing.steps", &Outcome::step_seconds},
    {"timing.writing", &Outcome::write_seconds},
    {"timing.total", &Outcome::total_seconds},
    {"timing.cell_steps", &Outcome::cell_steps},
});

/// Calls `visit(name, kept, numbers_of)` for each array of samples. `numbers_of(sample)` is a span.
template <class Visit>
void each_column(const Case& given, Visit visit) {
  const auto one = [&](std::string_view name, Kept kept, auto number_of) {
    visit(fmt::format("sample.{}", name), kept,
          [&](auto& sample) { return std::span(&number_of(sample), 1); });
  };
  const auto many = [&](const ArrayQuantity& quantity) {
    if (!quantity.is_in(given)) return;
    visit(fmt::format("sample.{}", quantity.name), quantity.kept,
          [&](auto& sample) { return std::span(sample.*quantity.member); });
  };
  one("time", Kept::always, [](auto& sample) -> auto& { return sample.time; });
  one("steps", Kept::always, [](auto& sample) -> auto& { return sample.steps; });
  for (const auto& trace : traces) {
    if (trace.is_in(given))
      one(trace.name, trace.kept, [&](auto& sample) -> auto& { return sample.*trace.member; });
  }
  for (const auto& term : budget_terms)
    one(term.name, term.kept, [&](auto& sample) -> auto& { return sample.budget.*term.member; });
  for (const auto& account : gain_accounts) {
    for (const auto& term : gain_terms) {
      one(fmt::format("{}_{}", account.name, term.name), term.kept,
          [&](auto& sample) -> auto& { return sample.budget.*account.member.*term.member; });
    }
  }
  for (const auto& quantity : radial_profiles) many(quantity);
  for (const auto& quantity : toroidal_spectra) many(quantity);
  many(radial_spectrum);
}

template <class NumbersOf>
using NumberOf = std::invoke_result_t<NumbersOf, Sample&>::value_type;

/// One after another.
void save_planes(const Outcome& outcome, const char* name, Numbers History::* member,
                 CheckpointWriter& writer) {
  uint64_t total = 0;
  for (const History& history : outcome.histories) total += (history.*member).size();
  writer.shared_array<double>(name, total, [&](const CheckpointWriter::Put<double>& put) {
    uint64_t first = 0;
    for (const History& history : outcome.histories) {
      put(first, history.*member);
      first += (history.*member).size();
    }
  });
}

template <class T>
std::vector<T> read(const CheckpointReader& reader, const std::string& name, uint64_t first,
                    uint64_t count) {
  if (first + count > reader.size(name)) reader.refuse(fmt::format("'{}' is too short", name));
  std::vector<T> values(count);
  reader.read(name, first, std::span(values));
  return values;
}

/// Which of the file's samples, or of its planes, are one task's.
comm::Share run_of(const CheckpointReader& reader, const char* counts_name, std::size_t task) {
  const auto counts = read<uint64_t>(reader, counts_name, 0, task + 1);
  return {std::accumulate(counts.begin(), counts.end() - 1, uint64_t{0}), counts.back()};
}

/// What a checkpoint does not have stays so: NaN, or zero for a gain.
Sample blank_sample(const Case& given, const Axes& axes) {
  Sample sample;
  for (const auto& trace : traces) {
    if (trace.is_in(given)) sample.*trace.member = missing;
  }
  for (const auto& quantity : radial_profiles) {
    if (quantity.is_in(given)) (sample.*quantity.member).resize(axes.r.size(), missing);
  }
  for (const auto& quantity : toroidal_spectra) (sample.*quantity.member).resize(axes.n.size());
  sample.radial_power.resize(axes.k_r.size());
  return sample;
}

void restore_history(const Case& given, const CheckpointReader& reader, std::size_t task,
                     History& history) {
  const comm::Share samples = run_of(reader, "sample_counts", task);
  if (samples.count == 0 || samples.end() > reader.size("sample.time"))
    reader.refuse("'sample_counts' does not match the samples");
  history.samples.resize(samples.count, blank_sample(given, history.axes));
  each_column(
      given, [&]<class NumbersOf>(const std::string& name, Kept kept, NumbersOf numbers_of) {
        if (kept == Kept::if_known && !reader.has(name)) return;
        const std::size_t width = numbers_of(history.samples.front()).size();
        const auto values =
            read<NumberOf<NumbersOf>>(reader, name, samples.first * width, samples.count * width);
        for (std::size_t n = 0; n < samples.count; ++n)
          std::ranges::copy(std::span(values).subspan(n * width, width),
                            numbers_of(history.samples[n]).begin());
      });
  const comm::Share planes = run_of(reader, "plane_counts", task);
  const std::size_t area = history.axes.height.size();
  history.plane_times = read<double>(reader, "plane_times", planes.first, planes.count);
  history.planes = read<double>(reader, "planes", planes.first * area, planes.count * area);
}

}  // namespace

Json physics_of(const Case& given) { return physics_in(echo_of(given)); }

Json physics_in(Json inputs) {
  const auto erase = [&](const char* table, const char* key) {
    if (inputs.contains(table) && inputs[table].is_object()) inputs[table].erase(key);
  };
  for (const char* key : {"end", "window"}) erase("time", key);
  for (const char* key : {"interval", "planes"}) erase("output", key);
  return inputs;
}

bool has_origin(const CheckpointReader& reader) { return reader.has("origin"); }

void save_run(const Case& given, const Place& place, const Outcome& outcome,
              CheckpointWriter& writer) {
  writer.array<uint64_t>("task", {place.task});
  writer.array("sampled", place.sampled);
  writer.array<double>("size", {given.equilibrium.inverse_rho_star, given.equilibrium.aspect});
  if (!place.origin.empty()) writer.note("origin", Json::parse(place.origin));
  for (const auto& [name, member] : timings) writer.array<double>(name, {outcome.*member});
  std::vector<uint64_t> sample_counts;
  std::vector<uint64_t> plane_counts;
  for (const History& history : outcome.histories) {
    sample_counts.push_back(history.samples.size());
    plane_counts.push_back(history.plane_times.size());
  }
  writer.array("sample_counts", sample_counts);
  writer.array("plane_counts", plane_counts);
  each_column(given, [&]<class NumbersOf>(const std::string& name, Kept, NumbersOf numbers_of) {
    std::vector<NumberOf<NumbersOf>> values;
    for (const History& history : outcome.histories) {
      for (const Sample& sample : history.samples)
        std::ranges::copy(numbers_of(sample), std::back_inserter(values));
    }
    writer.array(name, values);
  });
  save_planes(outcome, "plane_times", &History::plane_times, writer);
  save_planes(outcome, "planes", &History::planes, writer);
}

Place restore_place(const Plan& plan, const CheckpointReader& reader, const Tell& tell) {
  Place place{read<uint64_t>(reader, "task", 0, 1).front(),
              read<double>(reader, "sampled", 0, plan.tasks.size())};
  if (has_origin(reader)) place.origin = json_text(reader.note("origin"));
  if (place.task >= plan.tasks.size()) reader.refuse("'task' is none of the case's modes");
  const double end = plan.given.time.end;
  if (const double time = read<double>(reader, "time", 0, 1).front(); !(time <= end * (1 + 1e-12)))
    reader.refuse(fmt::format("it is at t = {:g}, past time.end = {:g}", time, end));
  for (std::size_t task = 0; task < plan.tasks.size(); ++task) {
    double& sampled = place.sampled[task];
    if (task == place.task || sampled < 0 || !Timetable(plan.given).goes_past(sampled)) continue;
    tell("note", fmt::format("n = {} ended at t = {:g} and its distribution was not kept, so it "
                             "will run again from the start",
                             plan.tasks[task].given.domain.wedge, sampled));
    sampled = -1;
    place.drops_work = true;
  }
  return place;
}

void restore_outcome(const Plan& plan, const Place& place, const CheckpointReader& reader,
                     Outcome& outcome) {
  for (const auto& [name, member] : timings)
    outcome.*member = read<double>(reader, name, 0, 1).front();
  for (std::size_t task = 0; task < plan.tasks.size(); ++task) {
    if (place.sampled[task] < 0) continue;
    History& history = outcome.histories[task];
    history.axes = axes_of(Geometry(plan.tasks[task].given));
    restore_history(plan.given, reader, task, history);
    outcome.steps += history.samples.back().steps;
  }
}

}  // namespace tercet::plasma::io
