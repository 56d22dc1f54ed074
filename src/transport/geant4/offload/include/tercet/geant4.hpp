// Offloads a Geant4 application's electrons, positrons and photons to Tercet:
//
//     physics_list->RegisterPhysics(new tercet::OffloadPhysics);
//
// docs/offload.md is the manual. This header needs C++17 only.
#pragma once

#include <G4VPhysicsConstructor.hh>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

class G4Step;
class G4Track;

#pragma GCC visibility push(default)

namespace tercet {

/// Quantities are in Geant4's units.
struct OffloadOptions {
  enum class Device : std::uint8_t { automatic, cpu, gpu, off };
  enum class Hits : std::uint8_t {
    steps,  ///< sensitive detectors and user actions get every step
    cells,  ///< sensitive detectors get the energy summed over each placed volume and time bin
  };

  /// The variable TERCET_OFFLOAD overrides this: auto, cpu, gpu or off.
  Device device = Device::automatic;
  /// Where tracks are offloaded. Empty means everywhere.
  std::vector<std::string> regions;
  /// The names of settings and processes that offloaded tracks may ignore. The variable
  /// TERCET_ACCEPT adds more, separated by commas.
  std::vector<std::string> accept;

  Hits hits = Hits::steps;
  /// Whether cell sums are quenched, with each material's Birks constant.
  bool birks = false;
  /// Cell sums are binned by the time at the end of each step, from zero. The last bin has no end.
  unsigned time_bins = 1;
  double time_bin_width = 1;

  /// The most steps and births that a device holds at once, unless they are of one shower. Zero
  /// leaves it to the memory there is.
  std::size_t hit_buffer = 0;
  /// Tracks that together have less energy are followed on their own thread, which is quicker than
  /// waiting for a GPU.
  double least_gpu_energy = 2000;

  /// A field's grid is refined until its largest error is this share of the strongest field, or it
  /// has `field_points`.
  double field_tolerance = 1e-3;
  std::size_t field_points = 1U << 22U;
};

/// Counts over all threads, of the runs that have ended.
struct OffloadTotals {
  std::uint64_t offloaded = 0;    ///< tracks taken from Geant4
  std::uint64_t on_gpu = 0;       ///< of those
  std::uint64_t delivered = 0;    ///< steps and cell sums given to the application
  std::uint64_t handed_back = 0;  ///< tracks that Geant4 went on with
  std::uint64_t nuclear = 0;      ///< gamma- and electro-nuclear interactions
  double seconds_waiting = 0;     ///< for the GPU and for its hits, summed over the threads
  double field_error = 0;         ///< the largest of any sampled field
};

class OffloadPhysics : public G4VPhysicsConstructor {
 public:
  explicit OffloadPhysics(OffloadOptions options = {});

  void ConstructParticle() override;
  void ConstructProcess() override;

  [[nodiscard]] OffloadTotals totals() const;

  struct State;

 private:
  std::shared_ptr<State> state_;
};

/// While a sensitive detector or user action is being called: the id of the track that was
/// offloaded, and from which the current one descends. It is zero for Geant4's own tracks.
int offloaded_ancestor();

/// Whether a step stands for a cell's sum. It has no length, and its particle is a geantino.
bool is_cell_sum(const G4Step& step);

}  // namespace tercet

#pragma GCC visibility pop
