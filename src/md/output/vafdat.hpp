// VAFDAT_<type>: the velocity autocorrelation, as one average or as a profile for each origin.
#pragma once

#include "md/analysis/autocorrelation.hpp"
#include "md/output/kept_part.hpp"
#include "md/output/paths.hpp"

namespace tercet::md::output {

/// Throws InputError if the velocities at the origins would not fit in memory.
void check_vaf_memory(const dlpoly::Job& job, const Timetable& timetable, const Device& device);

/// The whole profiles of `path` that end by a step. They give only times, so their steps are
/// reckoned from `now`.
KeptPart profiles_to_keep(const std::filesystem::path& path, Moment now, uint64_t until);

/// C(0) for one atom, or 3kT/m. It is 0 for a type with no atom that moves.
std::vector<double> mean_square_velocities(const ForceField& field, const Correlation& vaf);
/// Green and Kubo's, in 1e-9 m²/s: a third of the integral of C(t) for one atom.
std::vector<double> diffusion_coefficients(const ForceField& field, const Correlation& vaf);

/// For OUTPUT: all types together.
std::string vaf_table(const dlpoly::Job& job, const Correlation& vaf);

/// Every rank has one, and makes every call.
class Vafdat {
 public:
  /// `job`, `timetable` and `paths` must outlive this.
  Vafdat(const dlpoly::Job& job, const Timetable& timetable, const Paths& paths,
         const KeptParts& kept);

  void add(const Frame& frame);
  /// Writes the average.
  void close() const;
  [[nodiscard]] const Correlation& result() const { return result_; }

  void save(CheckpointWriter& writer) const;
  /// With other settings, it starts afresh.
  void restore(const CheckpointReader& reader);

 private:
  [[nodiscard]] std::vector<uint64_t> settings() const;
  void append_profiles();

  const dlpoly::Job& job_;
  const Timetable& timetable_;
  const Paths& paths_;
  Autocorrelator correlator_;
  Correlation result_;
  std::vector<uint64_t> bytes_;  ///< of each file, which is open only while it is written to
};

}  // namespace tercet::md::output
