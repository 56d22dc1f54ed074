#pragma once

#include <memory>
#include <string>

#include "core/device/device.hpp"
#include "core/io/checkpoint_file.hpp"
#include "md/relax/log.hpp"
#include "md/results.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// A system in motion on one device, or on one for each of its ranks, which all make every call.
/// The same input, devices and thread count, and the same calls, give the same trajectory bit for
/// bit.
class Simulation {
 public:
  /// Sets the velocities and evaluates the forces of the first step. `system` and `settings` are
  /// not kept. Throws InputError for what cannot be run, overlapping atoms included. With a
  /// checkpoint of the same system and settings, it stands where that was saved.
  Simulation(const System& system, const Settings& settings, const Device& device,
             const CheckpointReader* earlier = nullptr);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Takes steps up to `step`. Energies are evaluated only for that last one, and only if
  /// `measure` is set. After a BlowUp, the simulation stands at its last good step, measured.
  void advance_to(uint64_t step, bool measure = true);

  /// Puts the atoms elsewhere, and measures them there. Only a cell with no open direction changes.
  /// It is for a lone rank with no rigid bodies. After an InputError, nothing has changed.
  void move_to(const std::vector<Vec3d>& positions, const Mat3d& edges);

  [[nodiscard]] uint64_t step() const;
  [[nodiscard]] double time() const;
  /// Needs the present step to have been measured, as the first one is.
  [[nodiscard]] Sample sample();
  [[nodiscard]] PendingFrame frame();
  /// Changes nothing of the trajectory, whichever step it is.
  void save(CheckpointWriter& writer);

  /// Measures displacements from the present positions.
  void reset_displacements();
  /// Adds the present step to the pair histogram. Needs `settings.rdf.bins`.
  void count_pairs();
  [[nodiscard]] PairHistogram pair_histogram();

  /// Those made since the last call. Each ends its step, so that step's frame is the minimum.
  [[nodiscard]] std::vector<MinimisationReport> take_minimisations();
  [[nodiscard]] RelaxationTotals relaxation_totals() const;

  [[nodiscard]] DegreesOfFreedom degrees_of_freedom() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const;
  [[nodiscard]] double skin() const;
  /// Along each edge of the cell.
  [[nodiscard]] Vec3<uint32_t> domains() const;
  /// That of the settings, or less if the list has been outrun.
  [[nodiscard]] uint32_t list_lifetime() const;
  [[nodiscard]] uint64_t list_builds() const;
  /// The bytes of state held on the device, which may be the CPU.
  [[nodiscard]] std::size_t device_bytes() const;

  /// The pairs of atoms (i < j) that the rank's pair list now offers to the forces, sorted.
  [[nodiscard]] std::vector<std::array<uint32_t, 2>> listed_pairs();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tercet::md
