// A Geant4 application whose detector and user actions a test fills in.
#pragma once

#include <gtest/gtest.h>

#include <G4Event.hh>
#include <G4LogicalVolume.hh>
#include <G4Step.hh>
#include <G4SystemOfUnits.hh>
#include <G4UserStackingAction.hh>
#include <G4VModularPhysicsList.hh>
#include <functional>
#include <tercet/geant4.hpp>

class G4RunManager;

namespace tercet::test {

inline constexpr int layers = 8;

/// Along z from zero: replicas of a "layer" with 4 mm of lead, the "absorber", and 16 mm of
/// scintillator, the "gap". That is cut into four "strip"s along x.
G4VPhysicalVolume* calorimeter();

G4LogicalVolume* box(const char* name, const char* material, const G4ThreeVector& size);
G4VPhysicalVolume* place(G4LogicalVolume* volume, G4LogicalVolume* mother,
                         const G4ThreeVector& position = {}, int copy = 0);
G4LogicalVolume& volume_named(const char* name);
/// Applies a UI command, which has to succeed.
void command(const char* text);

/// Sums of several quantities over each event.
class Sample {
 public:
  explicit Sample(std::size_t size = 0) : event_(size), sums_(size), squares_(size) {}

  void add(std::size_t index, double value) { event_.at(index) += value; }
  void end_event();

  [[nodiscard]] std::size_t size() const { return sums_.size(); }
  [[nodiscard]] double mean(std::size_t index) const { return sums_.at(index) / events_; }
  /// Of the mean.
  [[nodiscard]] double variance(std::size_t index) const;

 private:
  std::vector<double> event_, sums_, squares_;
  double events_ = 0;
};

/// Whether each mean is within four standard errors plus 1 %, and not zero.
testing::AssertionResult agree(const Sample& ours, const Sample& theirs);

/// Fatal errors of Geant4 become these.
struct Fatal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Application : public testing::Test {
 public:
  enum class Tracking : uint8_t { offloaded, geant4 };

  // Set before the first run. An action exists only if its function does.
  OffloadOptions options{.least_gpu_energy = 0};
  std::function<G4VPhysicalVolume*()> world = calorimeter;
  std::function<void()> add_fields;
  std::function<void(G4VModularPhysicsList&)> change_physics;
  bool hadronic = false;
  std::vector<const char*> sensitive{"strip"};
  std::function<void(const G4Step&)> on_hit, on_step;
  std::function<void(const G4Track&)> on_track, after_track;
  std::function<G4ClassificationOfNewTrack(const G4Track&)> classify;
  std::function<void()> on_stage;

  // These can change between runs.
  std::function<void(const G4Event&)> after_event;
  struct {
    const char* particle = "e-";
    double energy = 200 * MeV;
    G4ThreeVector position{3 * mm, 0, -10 * mm};
    G4ThreeVector direction{0, 0, 1};
    std::vector<double> weights{1};  ///< one for each primary
  } gun;
  Sample sample;  ///< each run starts one of the same size

 protected:
  void SetUp() override;

  Sample run(int events, Tracking tracking = Tracking::offloaded, long seed = 1);
  /// Expects the same sample from a run with the offload and one without, and returns the first.
  Sample expect_geant4s(int events);
  /// The fatal error that a run ends with.
  std::string refusal();
  [[nodiscard]] OffloadTotals totals() const { return offload_->totals(); }

  /// Fills the sample with each layer's deposit in the sensitive volumes, and their sum.
  void score_layers();

 private:
  void start();

  G4RunManager* manager_ = nullptr;  ///< it lives as long as the process
  const OffloadPhysics* offload_ = nullptr;
  Tracking tracking_ = Tracking::offloaded;
};

int layer_of(const G4Step& step);

}  // namespace tercet::test
