#include "plasma/io/oscillation.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "core/math.hpp"

namespace tercet::plasma::io {
namespace {

/// The best fit with these two rates. The rest is linear: a regression on two damped waves.
Oscillation fit_with(const Series& signal, double growth_rate, double frequency) {
  const std::size_t size = signal.times.size();
  const auto count = static_cast<double>(size);
  const double peak = growth_rate > 0 ? signal.times.back() : signal.times.front();
  std::vector<std::complex<double>> waves(size);
  std::complex<double> mean_wave;
  double mean_value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    waves[i] = std::exp(std::complex(growth_rate, frequency) * (signal.times[i] - peak));
    mean_wave += waves[i] / count;
    mean_value += signal.values[i] / count;
  }
  // For y = Re(conj(a) w), the normal equations are a S|w|^2 + conj(a) Sw^2 = 2 Syw.
  double power = 0;
  std::complex<double> squares;
  std::complex<double> overlap;
  for (std::size_t i = 0; i < size; ++i) {
    waves[i] -= mean_wave;
    power += std::norm(waves[i]);
    squares += waves[i] * waves[i];
    overlap += (signal.values[i] - mean_value) * waves[i];
  }
  const std::complex<double> amplitude =
      std::conj(2.0 * (power * overlap - squares * std::conj(overlap)) /
                (power * power - std::norm(squares)));
  double left = 0;
  for (std::size_t i = 0; i < size; ++i) {
    left += square(signal.values[i] - mean_value - (amplitude * waves[i]).real());
  }
  return {mean_value - (amplitude * mean_wave).real(), growth_rate, frequency,
          std::sqrt(left / count)};
}

/// Takes `trial` if it is better. A fit that is not finite never is.
bool improve(Oscillation& best, const Oscillation& trial) {
  if (!std::isfinite(trial.misfit) || trial.misfit >= best.misfit) return false;
  best = trial;
  return true;
}

Series part_of(const Series& signal, Range window) {
  const double round_off = 1e-9 * window.high;
  Series part;
  for (std::size_t i = 0; i < signal.times.size(); ++i) {
    if (!Range{window.low - round_off, window.high + round_off}.holds(signal.times[i])) continue;
    part.times.push_back(signal.times[i]);
    part.values.push_back(signal.values[i]);
  }
  return part;
}

}  // namespace

Oscillation fit_oscillation(const Series& signal, Range window) {
  const Series part = part_of(signal, window);
  Oscillation best;
  if (part.times.size() < 6) return best;
  const Range frequencies{0.5, std::min(12.0, pi / (part.times[1] - part.times[0]))};
  const Range growth_rates{-5, 1};

  // An undamped wave's minimum is 2 pi/(the window's length) wide.
  double step = std::clamp(1 / window.width(), 0.005, 0.1);
  for (int i = 0; i * step < frequencies.width(); ++i) {
    for (const double growth_rate : {0.0, -0.1, -0.3, -1.0}) {
      improve(best, fit_with(part, growth_rate, frequencies.low + i * step));
    }
  }
  // Walk downhill in the two rates, with shorter steps when none helps.
  for (int round = 0; round < 2000 && step > 1e-9; ++round) {
    bool moved = false;
    for (const auto& [along, across] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      const double growth_rate = best.growth_rate + along * step;
      const double frequency = best.frequency + across * step;
      if (!growth_rates.holds(growth_rate) || !frequencies.holds(frequency)) continue;
      moved = improve(best, fit_with(part, growth_rate, frequency)) || moved;
    }
    if (!moved) step /= 2;
  }
  return best;
}

}  // namespace tercet::plasma::io
