#pragma once

#include <cstddef>

namespace tercet::trace {

/// Timing a kernel holds a GPU up for a moment. Where kernels are so short that this would slow the
/// run, recording comes in bursts, with rests between them that keep its cost within bounds.
class Bursts {
 public:
  enum class Change : unsigned char { none, rest, resume };

  /// Takes the time in seconds, and the kernels and copies that were recorded since the last call.
  Change update(double time, std::size_t kernels, std::size_t copies = 0) {
    if (resume_at_ > 0) {
      if (time < resume_at_) return Change::none;
      *this = {};
      began_ = time;
      return Change::resume;
    }
    cost_ +=
        static_cast<double>(kernels) * kernel_seconds + static_cast<double>(copies) * copy_seconds;
    if (cost_ == 0) began_ = time;
    if (time < began_ + burst_seconds) return Change::none;
    if (cost_ > allowed_share * (time - began_)) {
      resume_at_ = began_ + (cost_ + switch_seconds) / share_in_bursts;
      return Change::rest;
    }
    began_ = time;
    cost_ = 0;
    return Change::none;
  }

  static constexpr double kernel_seconds = 0.45e-6;  ///< what timing one costs on an H100
  static constexpr double allowed_share = 0.025;

 private:
  /// Lower, since CUPTI slows such a run by up to 2 % even while it rests.
  static constexpr double share_in_bursts = 0.01;
  static constexpr double burst_seconds = 0.08;
  static constexpr double switch_seconds = 0.005;
  /// A copy may be the host's look at a loop that, unrecorded, the GPU would run by itself.
  static constexpr double copy_seconds = 30e-6;

  double began_ = 0;
  double resume_at_ = 0;  ///< zero during a burst
  double cost_ = 0;
};

}  // namespace tercet::trace
