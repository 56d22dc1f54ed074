#pragma once

#include <string>
#include <vector>

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// The number density of each type in slices that span the cell along z, and stretch with it.
class ZDensity {
 public:
  /// `job` must outlive this, and ask for the profile.
  explicit ZDensity(const dlpoly::Job& job);

  void add(const Frame& frame);
  /// Takes the other ranks' counts to the first. Every rank calls it.
  void gather();
  /// For a checkpoint; it gathers.
  [[nodiscard]] std::vector<double> flattened();
  /// With other slices, the profile starts afresh.
  void restore(const std::vector<double>& flat);
  [[nodiscard]] uint64_t frames() const { return frames_; }
  /// ZDNDAT, once there is a frame and the counts are gathered.
  [[nodiscard]] std::string text() const;

 private:
  const dlpoly::Job& job_;
  std::size_t bins_;
  std::vector<uint64_t> counts_;
  uint64_t frames_ = 0;
  double height_sum_ = 0;
  double volume_sum_ = 0;
};

}  // namespace tercet::md::output
