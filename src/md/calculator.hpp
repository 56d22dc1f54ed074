#pragma once

#include <memory>

#include "md/dlpoly/job_stages.hpp"
#include "md/simulation.hpp"

namespace tercet::md {

struct Evaluation {
  double energy = 0;
  std::vector<Vec3d> forces;
  Mat3d pressure{};  ///< with no kinetic part
  std::vector<std::string> warnings;
};

/// The force field of CONTROL and FIELD, for a program that moves the atoms itself. Constraints and
/// rigid bodies leave only their exclusions, shells are not relaxed, and frozen atoms feel no
/// force.
class Calculator {
 public:
  /// Throws InputError, also for terms that depend on more than the atoms' relative positions.
  Calculator(const dlpoly::JobRequest& request, Device device, Precision precision);

  [[nodiscard]] const ForceField& field() const { return files_.job.system.field; }
  [[nodiscard]] const Device& device() const { return device_; }
  /// A periodic cell has to be more than twice as wide.
  [[nodiscard]] double cutoff() const { return cutoff_; }
  /// Whether an atom's type says all about it, so that any number of each can be evaluated.
  [[nodiscard]] bool is_atomic() const { return !site_of_type_.empty(); }

  /// The atoms are those of FIELD, or if it is atomic, so many of each type in turn as `counts`
  /// says. A cell like the last one keeps its mesh, as under a barostat.
  Evaluation evaluate(Configuration configuration, const std::vector<uint32_t>& counts = {});

 private:
  [[nodiscard]] bool suits_job(const Configuration& configuration,
                               const std::vector<uint32_t>& counts) const;
  void settle_job(Configuration configuration, const std::vector<uint32_t>& counts);

  dlpoly::UnplacedJob files_;
  Device device_;
  double cutoff_ = 0;
  std::vector<Site> site_of_type_;

  std::optional<dlpoly::Job> job_;
  std::vector<uint32_t> counts_;
  Mat3d settled_cell_{};  ///< for which the job's mesh was chosen
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace tercet::md
