// Preconditioned conjugate gradients (Polak and Ribière), as the host steers them. Only forces are
// used: near a minimum, differences of energy drown in rounding long before forces do.
#pragma once

#include "core/math.hpp"

namespace tercet::md {

/// Sums over all coordinates. f is the force, s the step of steepest descent, which is f
/// preconditioned, and d the direction of the search.
struct Slopes {
  double along;     ///< f · d
  double steepest;  ///< f · s
  double overlap;   ///< f · s of where d was chosen
  double squares;   ///< of the forces on atoms
};

/// The point that has just been evaluated.
struct Survey {
  Slopes slopes;
  double longest_step, longest_direction;  ///< how far s and d move any atom
};

/// The way to the next point.
struct Stride {
  bool turns = false;
  double back = 0;    ///< first, along the old direction
  double blend = 1;   ///< the share of the present s, against the last, in that at the turn
  double memory = 0;  ///< the share of the old direction in the new
  double length = 0;  ///< along the direction
};

class ConjugateGradients {
 public:
  /// In Å, from one point to the next.
  static constexpr double longest_move = 0.1;

  /// If forces are `nearly_linear`, those at the lowest point of a line are interpolated, so that a
  /// line takes one evaluation. `first_length` is in units of s.
  ConjugateGradients(bool nearly_linear, double first_length)
      : nearly_linear_(nearly_linear), guess_(first_length) {}

  Stride next(const Survey& here);

  /// Whether the point is as good as the lowest of its line.
  [[nodiscard]] bool ends_line(const Survey& here) const;
  /// Since the line began.
  [[nodiscard]] double fall(const Survey& here) const {
    return at_ * (slope_ + here.slopes.along) / 2;
  }
  [[nodiscard]] double distance(const Survey& here) const { return at_ * here.longest_direction; }

 private:
  [[nodiscard]] double steepest_at(const Survey& here, double blend) const;
  Stride turn(const Survey& here, double blend, bool afresh);
  Stride go_on(const Survey& here);

  bool nearly_linear_;
  double guess_;  ///< of the length of the next line

  /// Where the line began.
  double slope_ = 0, steepest_ = 0, longest_step_ = 0;

  /// Places along it: the present one, the one before, and bounds on the lowest.
  double at_ = 0, last_ = 0, low_ = 0, high_ = infinity;
  double last_slope_ = 0;
  int trials_ = 0;
  bool held_back_ = false;  ///< by `longest_move`
};

}  // namespace tercet::md
