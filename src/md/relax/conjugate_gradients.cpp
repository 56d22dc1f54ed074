#include "md/relax/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>

namespace tercet::md {

bool ConjugateGradients::ends_line(const Survey& here) const {
  return slope_ > 0 && std::abs(here.slopes.along) <= (nearly_linear_ ? 0.5 : 0.1) * slope_;
}

Stride ConjugateGradients::next(const Survey& here) {
  if (!(slope_ > 0)) return turn(here, 1, true);
  const double slope = here.slopes.along;
  if (ends_line(here)) {
    const double blend = slope_ / (slope_ - slope);
    guess_ = blend * at_;
    if (!nearly_linear_) return turn(here, 1, false);
    // If hardly any force would be left there, the error of interpolating would set the direction.
    if (steepest_at(here, blend) > 1e-4 * here.slopes.steepest) return turn(here, blend, false);
  } else if (slope > 0 && held_back_ && !(high_ < infinity)) {
    guess_ = 2 * at_;
    return turn(here, 1, false);
  }
  if (++trials_ < (nearly_linear_ ? 3 : 8)) return go_on(here);
  if (!nearly_linear_) guess_ = at_;
  return turn(here, 1, true);
}

double ConjugateGradients::steepest_at(const Survey& here, double blend) const {
  return square(1 - blend) * steepest_ + 2 * blend * (1 - blend) * here.slopes.overlap +
         square(blend) * here.slopes.steepest;
}

/// Begins a line at `blend` times the present place along the last one.
Stride ConjugateGradients::turn(const Survey& here, double blend, bool afresh) {
  Stride stride{.turns = true, .back = (blend - 1) * at_, .blend = blend};
  const double steepest = steepest_at(here, blend);
  double slope = steepest;
  if (!afresh) {
    const double overlap = std::lerp(steepest_, here.slopes.overlap, blend);
    const double memory = (steepest - overlap) / steepest_;
    const double conjugate = steepest + memory * std::lerp(slope_, here.slopes.along, blend);
    if (memory > 0 && conjugate > 0.1 * steepest) {
      stride.memory = memory;
      slope = conjugate;
    }
  }
  longest_step_ = std::abs(1 - blend) * longest_step_ + blend * here.longest_step;
  const double most = longest_move / (longest_step_ + stride.memory * here.longest_direction);
  held_back_ = guess_ >= most;
  stride.length = at_ = std::min(guess_, most);
  steepest_ = steepest;
  slope_ = last_slope_ = slope;
  last_ = low_ = 0;
  high_ = infinity;
  trials_ = 0;
  return stride;
}

/// Seeks the zero of the slope by secants, or failing that by halving or reaching further.
Stride ConjugateGradients::go_on(const Survey& here) {
  const double slope = here.slopes.along;
  (slope > 0 ? low_ : high_) = at_;
  double target = last_ + (at_ - last_) * last_slope_ / (last_slope_ - slope);
  if (!(high_ < infinity)) {
    target = target > at_ ? std::min(target, 10 * at_) : 4 * at_;
  } else if (!(target > low_ && target < high_)) {
    target = (low_ + high_) / 2;
  }
  const double most = longest_move / here.longest_direction;
  held_back_ = target - at_ >= most;
  const double length = std::clamp(target - at_, -most, most);
  last_ = at_;
  last_slope_ = slope;
  at_ += length;
  return {.length = length};
}

}  // namespace tercet::md
