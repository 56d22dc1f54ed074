#pragma once

#include <cstddef>

namespace tercet::trace {

/// Timing a kernel holds a GPU up for a moment. Where kernels are so short that this would slow the
/// run, recording comes in bursts, with rests between them that keep its cost within bounds.
class Bursts {
 public:
  enum class Change : unsigned char { none, rest, resume };

  /// Takes the time in seconds, and the kernels that were recorded since the last call.
  Change update(double time, std::size_t kernels) {
    if (resume_at_ > 0) {
      if (time < resume_at_) return Change::none;
      *this = {};
      began_ = time;
      return Change::resume;
    }
    if (kernels_ == 0 && kernels == 0) began_ = time;
    kernels_ += kernels;
    if (time < began_ + burst_seconds) return Change::none;
    const double paid_off_at =
        began_ + static_cast<double>(kernels_) * kernel_seconds / allowed_share;
    if (paid_off_at > time) {
      resume_at_ = paid_off_at + switch_seconds / allowed_share;
      return Change::rest;
    }
    began_ = time;
    kernels_ = 0;
    return Change::none;
  }

  static constexpr double kernel_seconds = 0.45e-6;  ///< what timing one costs on an H100
  static constexpr double allowed_share = 0.025;

 private:
  static constexpr double burst_seconds = 0.15;
  static constexpr double switch_seconds = 0.01;

  double began_ = 0;
  double resume_at_ = 0;  ///< zero during a burst
  std::size_t kernels_ = 0;
};

}  // namespace tercet::trace
