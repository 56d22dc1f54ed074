#include "core/tune/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/errors.hpp"

namespace tercet::tune {
namespace {

/// The rest of the budget is for the final comparison.
constexpr double share_for_climbing = 0.7;
constexpr int least_pairs = 2;
constexpr int planned_pairs = 4;
/// No smaller gain is believed, however steady the trials seem.
constexpr double least_noise = 0.005;
/// Past a number that is slower by this much, and by the noise, none is tried.
constexpr double hopeless_loss = 0.03;

struct Speeds : std::vector<double> {
  [[nodiscard]] double count() const { return static_cast<double>(size()); }
  [[nodiscard]] double mean() const { return std::reduce(begin(), end()) / count(); }
  /// Of the relative deviations.
  [[nodiscard]] double sum_of_squares() const {
    const double middle = mean();
    const auto square = [&](double speed) { return std::pow(speed / middle - 1, 2); };
    return middle > 0 ? std::transform_reduce(begin(), end(), 0., std::plus(), square) : 0;
  }
};

/// With the next larger and the next smaller value of a number.
std::vector<Choice> neighbours(const Choice& choice, const Parameter& parameter) {
  const Json& value = choice[parameter.name];
  if (!value.is_number()) return {};
  const auto first = parameter.values.begin();
  const auto [lower, upper] = std::equal_range(first, parameter.values.end(), value);
  std::vector<Choice> found;
  if (upper != parameter.values.end()) found.emplace_back(choice)[parameter.name] = *upper;
  if (lower != first) found.emplace_back(choice)[parameter.name] = *std::prev(lower);
  return found;
}

class Search {
 public:
  Search(const Problem& problem, const Trial& trial, double budget, const Clock& clock)
      : problem_(problem), trial_(trial), clock_(clock), began_(clock()), budget_(budget) {
    double values = 8;
    for (const Parameter& parameter : problem.parameters)
      values += static_cast<double>(parameter.values.size());
    trial_seconds_ = budget / (3 * values);
  }

  Outcome from(const Choice& start) {
    // The first trial warms the device up. Unlike later ones, these two report what is wrong.
    run(problem_.usual(), trial_seconds_);
    seen_[start.dump()].push_back(run(start, trial_seconds_));
    measure(start);
    best_ = start;
    for (Choice before; before != best_;) {
      before = best_;
      for (const Parameter& parameter : problem_.parameters) climb(parameter);
      if (before == best_) follow_ridge();
    }
    Outcome outcome = compare();
    outcome.start = {start, speed_of(start)};
    return outcome;
  }

 private:
  [[nodiscard]] double elapsed() const { return clock_() - began_; }

  double run(const Choice& choice, double seconds) {
    const double start = elapsed();
    ++trials_;
    const double speed = trial_(choice, seconds);
    overhead_ = std::max(elapsed() - start - seconds, 0.);
    return speed;
  }

  /// One more short trial. Returns the mean so far.
  double measure(const Choice& choice) {
    Speeds& speeds = seen_[choice.dump()];
    try {
      speeds.push_back(run(choice, trial_seconds_));
    } catch (const InputError&) {
      speeds.push_back(0);
    }
    return speeds.mean();
  }

  double speed_of(const Choice& choice) {
    const auto known = seen_.find(choice.dump());
    return known != seen_.end() ? known->second.mean() : measure(choice);
  }

  /// The relative spread of one short trial.
  [[nodiscard]] double noise() const {
    double squares = 0;
    double freedom = 0;
    for (const auto& [choice, speeds] : seen_) {
      squares += speeds.sum_of_squares();
      freedom += speeds.count() - 1;
    }
    return std::max(std::sqrt(squares / freedom), least_noise);
  }

  [[nodiscard]] bool has_time() const {
    const double kept = std::max((1 - share_for_climbing) * budget_,
                                 2 * least_pairs * (trial_seconds_ + overhead_));
    return elapsed() + trial_seconds_ + overhead_ < budget_ - kept;
  }

  /// Moves to a choice if it is faster twice. Returns whether there was time to try it.
  bool consider(const Choice& choice) {
    if (!has_time()) return false;
    const double to_beat = speed_of(best_) * (1 + noise());
    if (speed_of(choice) > to_beat && has_time() && measure(choice) > to_beat) best_ = choice;
    return true;
  }

  /// Returns whether values beyond this one are worth trying.
  bool consider(const Parameter& parameter, const Json& value) {
    Choice choice = best_;
    choice[parameter.name] = value;
    return consider(choice) &&
           (!value.is_number() ||
            speed_of(choice) > speed_of(best_) * (1 - hopeless_loss - 2 * noise()));
  }

  void climb(const Parameter& parameter) {
    // The default first, since it spares a far start the walk.
    if (best_[parameter.name] != parameter.usual) consider(parameter, parameter.usual);
    const Json from = best_[parameter.name];
    for (const Json& value : parameter.values) {
      if (value > from && !consider(parameter, value)) break;
    }
    for (auto value = parameter.values.rbegin(); value != parameter.values.rend(); ++value) {
      if (*value < from && !consider(parameter, *value)) break;
    }
  }

  /// Where no number gains alone, two may gain together, as a thicker skin and a longer lifetime
  /// do.
  void follow_ridge() {
    const Choice from = best_;
    const auto& all = problem_.parameters;
    for (auto first = all.begin(); first != all.end(); ++first) {
      for (auto second = first + 1; second != all.end(); ++second) {
        for (const Choice& halfway : neighbours(from, *first)) {
          for (const Choice& choice : neighbours(halfway, *second)) {
            if (!consider(choice) || best_ != from) return;
          }
        }
      }
    }
  }

  Outcome compare() {
    const double seconds = std::clamp((budget_ - elapsed()) / (2 * planned_pairs + 1) - overhead_,
                                      trial_seconds_, 4 * trial_seconds_);
    Speeds usual;
    Speeds found;
    for (int pair = 0; pair < 2 * planned_pairs; ++pair) {
      if (pair >= least_pairs && elapsed() + 2 * (seconds + overhead_) > budget_) break;
      // Each goes first in turn, so that a drift favours neither.
      for (const bool of_usual : {pair % 2 == 0, pair % 2 != 0})
        (of_usual ? usual : found).push_back(run(of_usual ? problem_.usual() : best_, seconds));
    }
    const double pairs = usual.count();
    const double spread =
        std::sqrt((usual.sum_of_squares() + found.sum_of_squares()) / (2 * pairs - 2));
    return {.usual = {problem_.usual(), usual.mean()},
            .found = {best_, found.mean()},
            .noise = std::max(2 * spread * std::sqrt(2 / pairs), least_noise),
            .trials = trials_,
            .seconds = elapsed()};
  }

  const Problem& problem_;
  const Trial& trial_;
  const Clock& clock_;
  double began_, budget_;
  double trial_seconds_ = 0;
  double overhead_ = 0;  ///< by which the last trial overran
  int trials_ = 0;
  std::map<std::string, Speeds> seen_;
  Choice best_;
};

}  // namespace

Outcome search(const Problem& problem, const Choice& start, const Trial& trial, double budget,
               const Clock& clock) {
  return Search(problem, trial, budget, clock).from(start);
}

std::string report(const Outcome& outcome, std::string_view unit) {
  std::string text = fmt::format("{} trials in {:.1f} s\n\n{:<9}{:>14}  parameters\n",
                                 outcome.trials, outcome.seconds, "", unit);
  const auto add_row = [&](std::string_view name, const Timed& timed) {
    text += fmt::format("{:<9}{:>14.5g}  {}\n", name, timed.speed, text_of(timed.choice));
  };
  if (outcome.start.choice != outcome.usual.choice) add_row("start", outcome.start);
  add_row("default", outcome.usual);
  add_row("best", outcome.found);
  const bool changes = outcome.best().choice != outcome.usual.choice;
  return text + fmt::format("\nThe gain is {:+.1f} %, and its noise {:.1f} %{}.\n",
                            100 * outcome.gain(), 100 * outcome.noise,
                            changes ? "" : ", so the defaults are kept");
}

}  // namespace tercet::tune
