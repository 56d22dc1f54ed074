// Look-ups in the physics tables.
#pragma once

#include "transport/physics/grid.hpp"
#include "transport/physics/materials.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// What every step of a charged particle needs. Rates are per mm.
struct alignas(16) Slowing {
  float range;           ///< with losses above the cuts left out
  float stopping_power;  ///< likewise
  float transport_rate;  ///< 1 / first transport mean free path
  float trial_rate;      ///< a bound on the interaction rate from here down to 80 % of the energy
};

struct alignas(16) ChargedRates {
  float bremsstrahlung, ionisation, annihilation, nuclear;
};

/// The rates of a photon that have no edges.
struct alignas(16) SmoothRates {
  float compton, pair, rayleigh, nuclear;
};

struct PhotonRates {
  float compton, pair, rayleigh, nuclear, photoelectric;

  [[nodiscard]] TERCET_INLINE float total() const {
    return compton + pair + rayleigh + nuclear + photoelectric;
  }
};

/// A point of a photoelectric cross section, times the energy squared. Points crowd at the edges.
struct alignas(8) EdgePoint {
  float energy, scaled;
};

/// The continuous loss of one particle in one couple.
class SlowingTable {
 public:
  TERCET_INLINE SlowingTable(const Slowing* rows, const uint16_t* row_of_range)
      : rows_(rows), row_of_range_(row_of_range) {}

  [[nodiscard]] TERCET_INLINE Slowing at(float energy) const {
    const auto [i, f] = EnergyGrid::cell(energy);
    const Slowing a = rows_[i];
    const Slowing b = rows_[i + 1];
    return {mix(a.range, b.range, f), mix(a.stopping_power, b.stopping_power, f),
            mix(a.transport_rate, b.transport_rate, f), mix(a.trial_rate, b.trial_rate, f)};
  }

  /// The exact inverse of the interpolated range, so that interpolation adds no bias to a loss.
  [[nodiscard]] TERCET_INLINE float energy_at(float range) const {
    const float multiple = range / rows_[0].range;
    if (multiple <= 1) return 0;
    uint32_t i = row_of_range_[RangeGrid::cell(multiple).index];
    while (i + 1 < EnergyGrid::cells && rows_[i + 1].range <= range) ++i;
    return EnergyGrid::value({i, (range - rows_[i].range) / (rows_[i + 1].range - rows_[i].range)});
  }

 private:
  const Slowing* rows_;
  const uint16_t* row_of_range_;
};

/// Migdal's suppression functions G(s) and phi(s), at s = 0, 0.05, ... 2.
struct MigdalPoint {
  float g, phi;
};
inline constexpr int migdal_points = 41;

struct Tables {
  const Couple* couples;
  const Component* components;
  const Element* elements;
  const Shell* shells;
  const Slowing* slowing;             ///< by couple, particle and EnergyGrid point
  const uint16_t* row_of_range;       ///< by couple, particle and RangeGrid cell
  const ChargedRates* charged_rates;  ///< as `slowing`
  const SmoothRates* photon_rates;    ///< by couple and EnergyGrid point
  const uint32_t* edge_guides;        ///< by edge table and EnergyGrid cell: the cell's first point
  const EdgePoint* edge_points;
  const MigdalPoint* migdal;
  const float* numbers;  ///< a pool for tables of other shapes
  float rayleigh_end;    ///< see Physics

  [[nodiscard]] TERCET_INLINE SlowingTable slowing_in(uint32_t couple, Particle particle) const {
    const std::size_t table = charged_table(couple, particle);
    return {slowing + table * EnergyGrid::points, row_of_range + table * RangeGrid::cells};
  }

  /// A rate is zero below its threshold, which interpolation alone would blur.
  [[nodiscard]] TERCET_INLINE ChargedRates rates(uint32_t couple, Particle particle,
                                                 float energy) const {
    const auto [i, f] = EnergyGrid::cell(energy);
    const ChargedRates* row =
        charged_rates + charged_table(couple, particle) * EnergyGrid::points + i;
    const Couple& c = couples[couple];
    const float largest_transfer = particle == Particle::electron ? energy / 2 : energy;
    return {energy > c.photon_cut ? mix(row[0].bremsstrahlung, row[1].bremsstrahlung, f) : 0,
            largest_transfer > c.electron_cut ? mix(row[0].ionisation, row[1].ionisation, f) : 0,
            mix(row[0].annihilation, row[1].annihilation, f),
            mix(row[0].nuclear, row[1].nuclear, f)};
  }

  [[nodiscard]] TERCET_INLINE PhotonRates rates(uint32_t couple, float energy) const {
    const auto [i, f] = EnergyGrid::cell(energy);
    const SmoothRates* row = photon_rates + std::size_t{couple} * EnergyGrid::points + i;
    const SmoothRates a = row[0];
    const SmoothRates b = row[1];
    const bool pairs = energy > 2 * electron_mass_f;
    return {mix(a.compton, b.compton, f), pairs ? mix(a.pair, b.pair, f) : 0,
            energy > rayleigh_end ? 0 : mix(a.rayleigh, b.rayleigh, f),
            mix(a.nuclear, b.nuclear, f), edge_value(couples[couple].photoelectric, energy)};
  }

  /// No less than the total of `rates` anywhere in a cell of the EnergyGrid.
  [[nodiscard]] float photon_rate_bound(uint32_t couple, uint32_t cell) const {
    const SmoothRates* row = photon_rates + std::size_t{couple} * EnergyGrid::points + cell;
    const auto low = static_cast<float>(greater(EnergyGrid::point(cell), lowest_energy));
    const auto high = static_cast<float>(greater(EnergyGrid::point(cell + 1), lowest_energy));
    const uint32_t table = couples[couple].photoelectric;
    // The scaled cross section is linear between its points, so it peaks at one or at an end.
    float scaled = greater(edge_value(table, low) * low * low,
                           edge_value(table, std::nextafter(high, 0.F)) * high * high);
    const EdgePoint* point =
        edge_points + edge_guides[std::size_t{table} * EnergyGrid::cells + cell];
    for (++point; point->energy < high; ++point) scaled = greater(scaled, point->scaled);
    return 1.0001F * (greater(row[0].compton, row[1].compton) + greater(row[0].pair, row[1].pair) +
                      greater(row[0].rayleigh, row[1].rayleigh) +
                      greater(row[0].nuclear, row[1].nuclear) + scaled / (low * low));
  }

  [[nodiscard]] TERCET_INLINE float edge_value(uint32_t table, float energy) const {
    const float e = greater(energy, static_cast<float>(lowest_energy));
    const EdgePoint* point =
        edge_points +
        edge_guides[std::size_t{table} * EnergyGrid::cells + EnergyGrid::cell(e).index];
    while (point[1].energy <= e) ++point;
    const float fraction = (e - point[0].energy) / (point[1].energy - point[0].energy);
    return mix(point[0].scaled, point[1].scaled, fraction) / (e * e);
  }

  /// The atom that an interaction strikes, for a uniform random number `u`.
  [[nodiscard]] TERCET_INLINE const Element& target(const Couple& couple, Target kind, float energy,
                                                    float u) const {
    const uint32_t last = couple.components.count - 1;
    const Cell cell = CoarseEnergyGrid::cell(energy);
    const uint32_t first =
        couple.target_shares + static_cast<uint32_t>(kind) * last * CoarseEnergyGrid::points;
    const float* shares = numbers + first;
    uint32_t i = 0;
    for (; i < last && u > interpolate(shares, cell); ++i) shares += CoarseEnergyGrid::points;
    return elements[components[couple.components.first + i].element];
  }

 private:
  TERCET_INLINE static std::size_t charged_table(uint32_t couple, Particle particle) {
    return 2 * couple + static_cast<uint32_t>(particle);
  }
};

}  // namespace tercet::transport
