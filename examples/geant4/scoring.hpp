// Energy by cell and time, from a sensitive detector or from a stepping action.
#pragma once

#include <G4Run.hh>
#include <G4RunManager.hh>
#include <G4Step.hh>
#include <G4SystemOfUnits.hh>
#include <G4UserSteppingAction.hh>
#include <G4VSensitiveDetector.hh>
#include <algorithm>
#include <cmath>
#include <ostream>
#include <vector>

inline constexpr std::size_t layers = 50;
inline constexpr std::size_t cells = 2 * layers;  // absorber, gap, absorber, ...
inline constexpr std::size_t time_bins = 12;      // the last has no end
inline constexpr double time_bin_width = 0.25 * ns;

class Tally : public G4Run {
 public:
  static Tally& current() {
    return static_cast<Tally&>(*G4RunManager::GetRunManager()->GetNonConstCurrentRun());
  }

  void add(const G4Step& step) {
    const G4TouchableHandle& touchable = step.GetPreStepPoint()->GetTouchableHandle();
    const int cell = 2 * touchable->GetReplicaNumber(1) + touchable->GetReplicaNumber(0);
    const double bin =
        std::min(step.GetPostStepPoint()->GetGlobalTime() / time_bin_width, time_bins - 1.0);
    event_[static_cast<std::size_t>(cell) * time_bins + static_cast<std::size_t>(bin)] +=
        step.GetTotalEnergyDeposit() * step.GetPreStepPoint()->GetWeight();
  }

  void RecordEvent(const G4Event* event) override {
    G4Run::RecordEvent(event);
    // By cell, by time bin, and by kind of cell.
    std::vector<double> totals(rows);
    for (std::size_t i = 0; i < event_.size(); ++i) {
      const std::size_t cell = i / time_bins;
      for (const std::size_t row : {cell, cells + i % time_bins, cells + time_bins + cell % 2})
        totals[row] += event_[i];
      event_[i] = 0;
    }
    for (std::size_t row = 0; row < rows; ++row) {
      sums_[row] += totals[row];
      squares_[row] += totals[row] * totals[row];
    }
  }

  void Merge(const G4Run* run) override {
    G4Run::Merge(run);
    for (std::size_t row = 0; row < rows; ++row) {
      sums_[row] += static_cast<const Tally*>(run)->sums_[row];
      squares_[row] += static_cast<const Tally*>(run)->squares_[row];
    }
  }

  /// Means for each event, with their errors.
  void write(std::ostream& out) const {
    const double events = GetNumberOfEvent();
    out.precision(12);
    out << "by,index,MeV,error\n";
    std::size_t row = 0;
    for (const auto& [by, count] : {std::pair{"cell", cells}, {"time", time_bins}, {"kind", 2}}) {
      for (std::size_t index = 0; index < count; ++index, ++row) {
        const double mean = sums_[row] / events;
        const double variance = std::max(squares_[row] / events - mean * mean, 0.0);
        out << by << ',' << index << ',' << mean << ','
            << std::sqrt(variance / std::max(events - 1, 1.0)) << '\n';
      }
    }
  }

 private:
  static constexpr std::size_t rows = cells + time_bins + 2;

  std::vector<double> event_ = std::vector<double>(cells * time_bins);
  std::vector<double> sums_ = std::vector<double>(rows);
  std::vector<double> squares_ = std::vector<double>(rows);
};

class Cells : public G4VSensitiveDetector {
 public:
  Cells() : G4VSensitiveDetector("cells") {}

  void Initialize(G4HCofThisEvent* /*hits*/) override { tally_ = &Tally::current(); }

 protected:
  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    if (step->GetTotalEnergyDeposit() > 0) tally_->add(*step);
    return true;
  }

 private:
  Tally* tally_ = nullptr;
};

class Stepping : public G4UserSteppingAction {
 public:
  void UserSteppingAction(const G4Step* step) override {
    const bool in_cell = step->GetPreStepPoint()->GetTouchable()->GetHistoryDepth() == 3;
    if (in_cell && step->GetTotalEnergyDeposit() > 0) Tally::current().add(*step);
  }
};
