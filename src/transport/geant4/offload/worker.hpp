#pragma once

#include <deque>

#include "transport/geant4/offload/replay.hpp"

namespace tercet::transport {

/// One thread's part in a run. It gathers tracks into parcels, and plays each parcel's showers when
/// it has too many away, or Geant4 has nothing else to do. That never depends on a clock, so an
/// event repeats.
class Worker {
 public:
  Worker(std::shared_ptr<Offload> offload, OffloadTotals& totals);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  void take(G4Track* track);
  void flush();

 private:
  struct Parcel {
    std::vector<Primary> primaries;  ///< a new event starts wherever the weight changes
    std::vector<G4Track*> tracks;
    double energy = 0;
    std::future<Share> share;  ///< if it is on the GPU
  };

  [[nodiscard]] std::optional<Primary> primary_of(const G4Track& track) const;
  [[nodiscard]] double parcel_energy() const;
  void send();
  void receive();
  void deliver(std::span<Primary> primaries, std::span<G4Track*> tracks, const Share& share);
  Share follow_now(std::span<Primary> primaries, bool on_gpu);

  std::shared_ptr<Offload> offload_;
  OffloadTotals* totals_;
  std::unique_ptr<Stacking> stacking_;
  Replay replay_;
  Tracer tracer_;
  double most_energy_;  ///< Geant4 takes a track with more, and offloads its secondaries
  std::size_t most_away_;
  /// From the GPU since the last flush, so that no event depends on another.
  struct {
    double energy, records;
  } seen_{};
  Parcel open_;
  std::deque<Parcel> away_;
};

}  // namespace tercet::transport
