#pragma once

#include <functional>
#include <vector>

#include "core/device/memory.hpp"
#include "transport/physics/tables.hpp"

namespace tercet::transport {

using Curve = std::function<double(double energy)>;

/// A charged particle's curves in one couple. Rates are per mm.
struct ChargedCurves {
  Curve range, stopping_power, transport_rate, bremsstrahlung, ionisation, annihilation, nuclear;
};

/// Owns the physics tables, and puts curves on their grids. See Tables for the arrays.
struct Physics {
  std::vector<Couple> couples;
  std::vector<Component> components;
  std::vector<Element> elements;
  std::vector<Shell> shells;
  std::vector<Slowing> slowing;
  std::vector<uint16_t> row_of_range;
  std::vector<ChargedRates> charged_rates;
  std::vector<SmoothRates> photon_rates;
  std::vector<uint32_t> edge_guides;
  std::vector<EdgePoint> edge_points;
  std::vector<MigdalPoint> migdal;
  std::vector<float> numbers;
  /// Geant4's combined photon process ends Rayleigh scattering where pair production starts.
  float rayleigh_end = 2 * electron_mass_f;

  /// Once for each couple, for positrons and then electrons.
  void add_charged(const ChargedCurves& curves);
  /// Once for each couple.
  void add_photon(const Curve& compton, const Curve& pair, const Curve& rayleigh,
                  const Curve& nuclear);
  /// Tabulates a cross section with absorption edges, and returns the table's number.
  uint32_t add_edge_table(const Curve& cross_section);
  /// Appends to the pool the cumulative shares of all the weights but the last.
  void add_target_shares(const std::vector<Curve>& weights);

  [[nodiscard]] uint32_t next_number() const { return static_cast<uint32_t>(numbers.size()); }
  [[nodiscard]] Tables tables(Memory& memory) const;
};

UrbanFits fit_urban(double effective_z);

}  // namespace tercet::transport
