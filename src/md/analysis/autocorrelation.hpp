// The velocity autocorrelation C(t) of each type: the sum of v(0) . v(t) over its unfrozen atoms.
#pragma once

#include <deque>
#include <optional>

#include "core/io/checkpoint_file.hpp"
#include "md/analysis/atom_kinds.hpp"
#include "md/results.hpp"

namespace tercet::md {

/// From one origin in time, or the sum of several such profiles.
struct Correlation {
  std::size_t types = 0;
  uint64_t origins = 0;
  double origin_time = 0;    ///< of the last
  std::vector<double> rows;  ///< one for each step: the time since the origin, and each type's C

  [[nodiscard]] std::size_t points() const { return rows.size() / (1 + types); }
  /// These two are means over the origins.
  [[nodiscard]] double lag(std::size_t point) const { return mean(point * (1 + types)); }
  [[nodiscard]] double value(std::size_t point, std::size_t type) const {
    return mean(point * (1 + types) + 1 + type);
  }
  [[nodiscard]] double integral(std::size_t type) const;
  void add(const Correlation& other);

  /// For a checkpoint.
  void append_to(std::vector<double>& flat) const;
  static Correlation taken_from(std::span<const double>& flat, std::size_t types);

 private:
  [[nodiscard]] double mean(std::size_t at) const {
    return rows[at] / static_cast<double>(origins);
  }
};

/// Follows profiles that may overlap. Every rank makes every call, and gets the same sums.
class Autocorrelator {
 public:
  /// A profile runs for `length` steps.
  Autocorrelator(const ForceField& field, const comm::Group& ranks, uint64_t length);

  /// Needs every step while a profile is open. Returns the profile that ends here, if one does.
  std::optional<Correlation> add(const Frame& frame, bool is_origin);

  void save(CheckpointWriter& writer) const;
  /// On any number of ranks.
  void restore(const CheckpointReader& reader);

 private:
  struct Origin {
    Correlation profile;
    std::vector<Vec3d> velocities;  ///< of this rank's block
  };

  /// Where this rank's part of an origin lies in a checkpoint's array.
  [[nodiscard]] uint64_t place_of(std::size_t origin) const {
    return 3 * (origin * atoms_ + block_.first);
  }

  comm::Group ranks_;
  uint64_t atoms_;
  comm::Share block_;
  std::vector<AtomKind> kinds_;
  std::size_t types_;
  uint64_t length_;
  std::deque<Origin> open_;
};

}  // namespace tercet::md
