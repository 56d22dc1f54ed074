#pragma once

#include <memory>
#include <vector>

#include "core/device/device.hpp"
#include "plasma/case.hpp"
#include "plasma/results.hpp"
#include "plasma/split.hpp"
#include "plasma/tile.hpp"

namespace tercet {
class CheckpointReader;
class CheckpointWriter;
}  // namespace tercet

namespace tercet::plasma {

struct Earlier;

/// One wedge of plasma on a device's ranks, each of which makes every call and gets the same
/// answers. The same case, device, split and calls give the same bits, on any number of threads.
class Simulation {
 public:
  /// Throws InputError for what cannot be run, before any large allocation.
  Simulation(const Case& given, const Device& device, std::optional<Split> split = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  void set_tile(Tile tile);

  /// Takes steps up to exactly `time`, in R0/v_ti. One rank needs no word between the host and the
  /// device. Throws BlowUp, after which nothing more can be measured.
  void advance_to(double time);
  /// Likewise, but it pauses after `most_steps`, which changes no later bit.
  void advance_towards(double time, std::uint64_t most_steps);
  [[nodiscard]] double time() const;
  [[nodiscard]] std::uint64_t steps() const;

  void save(CheckpointWriter& writer);
  /// From a checkpoint of the same case, on any ranks and device.
  void restore(const CheckpointReader& reader);
  /// In place of the case's own start, before any step or sample.
  void start_from(const Earlier& earlier);

  /// Throws BlowUp too, if a step beyond the limit of stability has begun to tell.
  [[nodiscard]] Sample sample();
  /// phi at zeta = 0 in T_ref/e, by [r][angle].
  [[nodiscard]] std::vector<double> poloidal_plane();

  [[nodiscard]] const Axes& axes() const;
  /// The bytes that this rank holds on the device, which may be the CPU.
  [[nodiscard]] std::size_t device_bytes() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tercet::plasma
