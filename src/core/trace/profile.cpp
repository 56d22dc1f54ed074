#include "core/trace/profile.hpp"

#include <algorithm>

#include "core/io/summary.hpp"
#include "core/trace/report.hpp"

namespace tercet::trace {
namespace {

constexpr double nanosecond = 1e-9;
/// A GPU reports its work out of order, but never by more records than this.
constexpr std::size_t most_disorder = 100'000;

/// The entries of an object, with the most seconds first.
Json by_falling_seconds(const Json& entries) {
  std::vector<std::pair<double, std::string>> order;
  for (const auto& [name, entry] : entries.items())
    order.emplace_back(-entry["seconds"].get<double>(), name);
  std::ranges::sort(order);
  Json sorted = Json::object();
  for (const auto& [seconds, name] : order) sorted[name] = entries[name];
  return sorted;
}

}  // namespace

void Profile::add(std::span<const ThreadEvents> logs) {
  for (const auto& [thread, name, events] : logs) {
    for (const Event& event : events) {
      if (event.type == Event::Type::begin) {
        open_[thread].push_back(event);
        if (event.kind != Kind::step) continue;
        start_ = std::min(start_, event.time);
        stepping_threads_.insert(thread);
      } else if (event.type == Event::Type::end) {
        close_scope(thread, event);
      } else if (event.type == Event::Type::moved) {
        stages_[event.name].bytes += event.value;
      } else if (event.type == Event::Type::worked) {
        unit_ = event.name;
        units_ += event.value;
      }
    }
  }
}

void Profile::close_scope(int thread, const Event& end) {
  std::vector<Event>& open = open_[thread];
  if (open.empty()) return;
  const std::uint64_t began = open.back().time;
  const std::uint64_t length = end.time - began;
  open.pop_back();
  const auto charge = [&](Cost& cost) { cost = {cost.calls + 1, cost.nanoseconds + length}; };
  if (end.kind == Kind::host) {
    charge(host_[end.name]);
    return;
  }
  if (began < start_) return;
  end_ = std::max(end_, end.time);
  if (on_gpu_) return;
  if (end.kind == Kind::stage) stages_[end.name].nanoseconds += length;
  if (end.kind == Kind::kernel && !open.empty() && open.back().kind == Kind::stage)
    charge(stages_[open.back().name].kernels[end.name]);
}

void Profile::add(std::span<const GpuActivity> activities) {
  for (const auto& [start, end, name, stage, stream, bytes] : activities) {
    if (start < start_) continue;
    const char* unstaged = bytes > 0 ? "copies" : "other";
    StageCost& cost = stages_[stage != nullptr ? stage : unstaged];
    cost.nanoseconds += end - start;
    cost.kernels[name].nanoseconds += end - start;
    ++cost.kernels[name].calls;
    end_ = std::max(end_, end);
    intervals_.emplace_back(start, end);
  }
  if (intervals_.size() > 4 * most_disorder) fold_intervals(most_disorder);
}

void Profile::skip_gap() {
  earlier_ = nanoseconds();
  start_ = std::numeric_limits<std::uint64_t>::max();
}

void Profile::fold_intervals(std::size_t kept) {
  std::ranges::sort(intervals_);
  const auto stop = intervals_.end() - static_cast<std::ptrdiff_t>(kept);
  for (const auto& [start, end] : std::span(intervals_.begin(), stop)) {
    if (end > busy_until_) busy_ += end - std::max(start, busy_until_);
    busy_until_ = std::max(busy_until_, end);
  }
  intervals_.erase(intervals_.begin(), stop);
}

Json Profile::json_of(const Costs& costs, double scale) {
  Json json = Json::object();
  for (const auto& [name, cost] : costs) {
    json[name] = {{"seconds", scale * static_cast<double>(cost.nanoseconds)},
                  {"calls", cost.calls}};
  }
  return by_falling_seconds(json);
}

Json Profile::json_of(const StageCost& stage, double seconds) const {
  // Where each thread takes steps of its own, a stage's time is the mean over them.
  const double scale = nanosecond / static_cast<double>(stepping_threads_.size());
  const double own = scale * static_cast<double>(stage.nanoseconds);
  Json json{{"seconds", own}, {"share", own / seconds}};
  if (stage.bytes > 0) {
    json["bytes_per_second"] = stage.bytes / own;
    json["share_of_limit"] = stage.bytes / own / bandwidth_;
  }
  json["kernels"] = json_of(stage.kernels, scale);
  return json;
}

Json Profile::json() {
  fold_intervals(0);
  const double seconds = nanosecond * static_cast<double>(nanoseconds());
  Json stages = Json::object();
  for (const auto& [name, stage] : stages_) {
    if (stage.nanoseconds > 0) stages[name] = json_of(stage, seconds);
  }
  const bool timed = on_gpu_ && busy_ > 0;
  Json profile{
      {"seconds", seconds},
      {"work", {{"unit", unit_}, {"count", units_}}},
      {"gpu_idle", timed ? Json(1 - nanosecond * static_cast<double>(busy_) / seconds) : Json()},
      {"bandwidth_limit", bandwidth_},
      {"stages", by_falling_seconds(stages)},
      {"host", json_of(host_, nanosecond)}};
  profile["largest_cost"] = largest_cost(profile);
  return profile;
}

}  // namespace tercet::trace
