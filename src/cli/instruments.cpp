#include "cli/instruments.hpp"

#include <array>
#include <cstdlib>
#include <ctime>

#include "cli/console.hpp"
#include "core/trace/report.hpp"
#include "core/tune/store.hpp"

namespace tercet::cli {
namespace {

trace::StepRange parse_steps(std::string_view text) {
  constexpr std::uint64_t most = 1'000'000'000'000'000;
  const auto items = parse_list(text, 2, "FIRST,LAST");
  const std::uint64_t first = parse_count(items[0], 0, most);
  return {first, parse_count(items[1], std::max<std::uint64_t>(first, 1), most)};
}

std::size_t parse_limit(std::string_view text) {
  constexpr std::array units{Unit{"kB", 1e-3}, Unit{"MB", 1}, Unit{"GB", 1e3}};
  const double bytes = 1e6 * parse_quantity(text, units);
  if (bytes >= trace::least_limit && bytes <= 1e12) return static_cast<std::size_t>(bytes);
  throw InputError(fmt::format("found '{}', expected 10kB to 1000GB; a bare number is MB", text));
}

double parse_duration(std::string_view text) {
  constexpr std::array units{Unit{"ms", 1e-3}, Unit{"s", 1}, Unit{"min", 60}, Unit{"h", 3600}};
  const double seconds = parse_quantity(text, units);
  if (seconds > 0) return seconds;
  throw InputError(fmt::format("found '{}', expected a time above 0; a bare number is s", text));
}

CheckpointRequest checkpoint_request(const Options& options) {
  CheckpointRequest request{.resume = options.flag("resume")};
  const auto parse_interval = [](std::string_view text) {
    return text == "never" ? std::nullopt : std::optional(parse_duration(text));
  };
  request.interval = options.get("checkpoint-every", parse_interval, request.interval);
  if (options.has("time-limit")) {
    request.time_limit = options.get("time-limit", parse_duration);
  } else if (const char* end = std::getenv("SLURM_JOB_END_TIME")) {
    // Slurm does not change the variable if a job is given more time.
    const double left = std::strtod(end, nullptr) - static_cast<double>(std::time(nullptr));
    if (left > 0) request.time_limit = left;
  }
  return request;
}

/// The first rank's, since all have to agree. Null if it has none.
Json stored_values(const tune::Store& store, const comm::Group& ranks) {
  std::string text = ranks.first() ? store.load(tell).value_or(Json()).dump() : "";
  ranks.broadcast(text);
  return Json::parse(text);
}

}  // namespace

Instruments::Instruments(const Options& options, const Device& device, std::string_view engine)
    : options_(options),
      device_(device),
      profiles_(options.flag("profile")),
      checkpoints_(std::string(engine), checkpoint_request(options), device, tell) {
  trace::Request request{.process_name = fmt::format("tercet {}", engine), .profile = profiles_};
  if (options.has("trace")) request.file = options.path("trace");
  request.limit = options.get("trace-limit", parse_limit, request.limit);
  if (options.has("trace-steps")) request.steps = options.get("trace-steps", parse_steps);
  if (request.file || profiles_) {
    session_ = std::make_unique<trace::Session>(request, device, tell);
  } else if (options.has("trace-steps") || options.has("trace-limit")) {
    throw InputError("--trace-steps and --trace-limit need --trace FILE or --profile");
  }
}

tune::Choice Instruments::choose(const tune::Problem& problem, const Json& given) {
  const Json asked = asked_values(options_, problem, given);
  const tune::Store store(problem, device_);
  Json found = checkpoints_.earlier_tuning();
  std::filesystem::path source;
  if (!found.is_null()) {
    source = checkpoints_.earlier()->file();
  } else if (!options_.flag("no-tuning")) {
    found = stored_values(store, device_.ranks);
    source = store.file();
  }
  tune::Choice choice = problem.usual();
  for (const auto& [name, value] : found.items()) {
    if (choice.contains(name)) choice[name] = value;
  }
  choice.update(asked);
  if (!found.is_null() && source == store.file()) {
    tell("tuning", fmt::format("using {} (from {}; --no-tuning ignores it)", tune::text_of(choice),
                               source.string()));
  }
  tuning_ = {{"file", found.is_null() ? Json() : Json(source.string())}, {"values", choice}};
  checkpoints_.keep_tuning(choice);
  return choice;
}

Appendix Instruments::appendix() {
  return [this](Json& summary) {
    summary["tuning"] = tuning_;
    if (profiles_) summary["profile"] = profile_ = session_->profile();
  };
}

Appendix Instruments::marked_appendix() {
  return [this](Json& summary) {
    checkpoints_.mark(summary);
    appendix()(summary);
  };
}

void Instruments::finish() {
  if (session_) session_->finish();
}

void Instruments::print_profile() const {
  if (!profile_.is_null()) print(trace::report(profile_));
}

Json asked_values(const Options& options, const tune::Problem& problem, const Json& given) {
  const auto parse = [&](std::string_view text) {
    Json values = tune::parse_values(text);
    problem.check(values);
    return values;
  };
  Json values = options.get("parameters", parse, Json::object());
  if (!given.is_null()) values.update(given);
  return values;
}

}  // namespace tercet::cli
