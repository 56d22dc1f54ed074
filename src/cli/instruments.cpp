#include "cli/instruments.hpp"

#include <array>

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

}  // namespace

Instruments::Instruments(const Options& options, const Device& device, std::string_view engine)
    : options_(options), device_(device), profiles_(options.flag("profile")) {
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
  const auto stored = options_.flag("no-tuning") ? std::nullopt : store.load(tell);
  tune::Choice choice = problem.usual();
  if (stored) choice.update(*stored);
  choice.update(asked);
  if (stored) {
    tell("tuning", fmt::format("using {} (from {}; --no-tuning ignores it)", tune::text_of(choice),
                               store.file().string()));
  }
  tuning_ = {{"file", stored ? Json(store.file().string()) : Json()}, {"values", choice}};
  return choice;
}

Appendix Instruments::appendix() {
  return [this](Json& summary) {
    summary["tuning"] = tuning_;
    if (profiles_) summary["profile"] = profile_ = session_->profile();
  };
}

void Instruments::print_profile() const {
  if (!profile_.is_null()) std::fputs(trace::report(profile_).c_str(), stdout);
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
