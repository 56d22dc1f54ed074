// Transport's parameters. None changes a bit of the results.
#pragma once

#include "core/tune/problem.hpp"
#include "transport/settings.hpp"

namespace tercet::transport {

tune::Problem tuning_problem(const Model& model, const Settings& settings, const Device& device);

Settings with_choice(Settings settings, const tune::Choice& choice);

/// In events per second, with as many events as fill the time. The arguments must outlive it.
tune::Trial tuning_trial(const Model& model, const Settings& settings, const Device& device);

}  // namespace tercet::transport
