#pragma once

#include "core/device/memory.hpp"
#include "plasma/geometry.hpp"

namespace tercet::plasma {

/// The owner of a run's constants, for one rank's share. Tables says what each array holds.
struct Model {
  explicit Model(const Case& given, Split ranks = {}, int rank = 0);

  /// The size of the arrays that `view` shares.
  static std::size_t bytes(const Case& given, const Geometry& geometry);
  [[nodiscard]] Tables view(Memory& memory) const;

  Split split;
  Geometry geometry;
  std::vector<Background> background;
  std::vector<BasicBackground<float>> narrow_background;
  std::vector<double> reference, maxwellian, drive, held_drift;
  std::vector<WallTerms> walls;
  std::vector<SourceSums> heating;
  std::array<double, 2> collision_rates{};
  std::vector<double> excess;
  std::vector<double> shifts, cosines, sines;
  std::vector<Complex> twists;
  std::vector<BasicComplex<float>> rings;
  std::vector<Complex> responses;
  std::vector<BandRow> bands;
  std::vector<double> zonal_responses;
  double source_rate;
  /// Whether anything damps the axisymmetric part, so that the source must follow it.
  bool has_source;
};

}  // namespace tercet::plasma
