#include "transport/tuning.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/room.hpp"
#include "core/io/text.hpp"
#include "core/stopwatch.hpp"
#include "transport/run.hpp"
#include "transport/tracking/pipeline.hpp"

namespace tercet::transport {
namespace {

/// More would fill the host's memory for nothing.
constexpr double most_trial_events = 2e7;

Json likeness_of(const Model& model, const Settings& settings) {
  std::string names;
  for (const Label& label : model.labels) {
    if (label.material != Label::unplaced)
      names += label.name + '\n' + model.materials[label.material] + '\n';
  }
  return {{"volumes", digest(names)},
          {"placements", model.geometry.placement_count()},
          {"field", settings.maps ? Json("map") : Json(norm(settings.field) > 0)},
          {"decade_of_energy", std::lround(std::log10(settings.gun.energy))}};
}

std::vector<Json> queue_sizes(const Device& device) {
  std::vector<Json> sizes;
  // A tuning stays valid while its queue would leave half of the memory free.
  const std::size_t room =
      room_on(device) / 2 / (device.gpu ? 1 : static_cast<unsigned>(device.threads));
  const uint32_t least =
      device.gpu ? 256U * static_cast<uint32_t>(device.gpu->multiprocessors) : 128;
  for (uint32_t size = least; size <= 1024 * least; size *= 2) {
    if (size * Pipeline::bytes_per_slot <= room) sizes.emplace_back(size);
  }
  return sizes;
}

class Trials {
 public:
  Trials(const Model& model, const Settings& settings, const Device& device)
      : model_(&model), settings_(&settings), device_(&device) {}

  double operator()(const tune::Choice& choice, double seconds) {
    if (!events_.contains(seconds)) size_trials(seconds);
    return speed(with_choice(*settings_, choice), events_[seconds], 2.5 * seconds);
  }

 private:
  /// All choices follow the same events: as many as the defaults finish in the time.
  void size_trials(double seconds) {
    const Settings usual =
        with_choice(*settings_, tuning_problem(*model_, *settings_, *device_).usual());
    const bool first = events_.empty();
    double events = first ? 1 : usual_speed_ * seconds;
    for (bool too_short = first; too_short && events < most_trial_events;) {
      usual_speed_ = speed(usual, static_cast<uint32_t>(events), infinity);
      too_short = events / usual_speed_ < seconds / 2;
      events = std::max(usual_speed_ * seconds, too_short ? 4 * events : 1);
    }
    events_[seconds] = static_cast<uint32_t>(clamped(events, 1., most_trial_events));
  }

  /// A run that passes the deadline is given up, and credited with the events that it had begun.
  [[nodiscard]] double speed(Settings settings, uint32_t events, double deadline) const {
    struct Overdue : std::exception {};
    settings.events = events;
    const Stopwatch clock;
    uint64_t begun = 0;
    try {
      return events / run(*model_, settings, *device_, [&](uint64_t so_far) {
                        begun = so_far;
                        if (clock.seconds() > deadline && so_far < events) throw Overdue();
                      }).seconds;
    } catch (const Overdue&) {
      return static_cast<double>(begun) / clock.seconds();
    }
  }

  const Model* model_;
  const Settings* settings_;
  const Device* device_;
  double usual_speed_ = 0;
  std::map<double, uint32_t> events_;  ///< by the length of a trial
};

}  // namespace

tune::Problem tuning_problem(const Model& model, const Settings& settings, const Device& device) {
  const Settings usual = complete({.gun = settings.gun, .events = 1}, model, device);
  tune::Problem problem{
      "transport",
      likeness_of(model, settings),
      {tune::numbers("queue_size", queue_sizes(device), 0),
       {"track_order", track_orders, name_of(usual.track_order)},
       tune::numbers("steps_per_visit", {1, 2, 4, 8, 16, 32, 64, 1000}, usual.steps_per_visit)}};
  if (device.gpu) {
    problem.parameters.push_back(tune::numbers("occupancy", {25, 50, 75, 100}, usual.occupancy));
    problem.parameters.push_back(
        tune::numbers("block_threads", {32, 64, 128}, usual.block_threads));
  }
  return problem;
}

Settings with_choice(Settings settings, const tune::Choice& choice) {
  settings.queue_size = choice.at("queue_size");
  settings.track_order = parse_track_order(choice.at("track_order").get<std::string>());
  settings.steps_per_visit = choice.at("steps_per_visit");
  settings.occupancy = choice.value("occupancy", settings.occupancy);
  settings.block_threads = choice.value("block_threads", settings.block_threads);
  return settings;
}

tune::Trial tuning_trial(const Model& model, const Settings& settings, const Device& device) {
  return Trials(model, settings, device);
}

}  // namespace tercet::transport
