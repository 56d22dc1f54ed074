#pragma once

#include <memory>
#include <vector>

#include "core/device/device.hpp"
#include "plasma/case.hpp"
#include "plasma/results.hpp"
#include "plasma/tile.hpp"

namespace tercet::plasma {

/// One wedge of plasma on one device. The same case, device and calls give the same bits, on any
/// number of threads.
class Simulation {
 public:
  /// Throws InputError for what cannot be run, before any large allocation.
  Simulation(const Case& given, const Device& device);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  void set_tile(Tile tile);

  /// Takes steps up to exactly `time`, in R0/v_ti, with no word between the host and the device.
  /// Throws BlowUp, after which nothing more can be measured.
  void advance_to(double time);

  /// Throws BlowUp too, if a step beyond the limit of stability has begun to tell.
  [[nodiscard]] Sample sample();
  /// phi at zeta = 0 in T_ref/e, by [r][angle].
  [[nodiscard]] std::vector<double> poloidal_plane();

  [[nodiscard]] const Axes& axes() const;
  /// The bytes held on the device, which may be the CPU.
  [[nodiscard]] std::size_t device_bytes() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tercet::plasma
