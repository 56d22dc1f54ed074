// What happens along a step, against Geant4's Urban scattering and fluctuation models.
#include <fmt/format.h>

#include <G4ParticleChangeForMSC.hh>
#include <G4Step.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMscModel.hh>
#include <G4VMultipleScattering.hh>

#include "transport/geant4/processes.hpp"
#include "transport/geant4_model.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

struct Setting {
  const char* volume;
  double energy;
  double share_of_range;
};

/// Geant4's Urban model, with a track that has just entered a volume.
class TheirUrban {
 public:
  TheirUrban(const Request& request, const Medium& medium)
      : track_(new G4DynamicParticle(definition_of(request.particle), {0, 0, 1}, request.energy), 0,
               {}),
        process_(&find_process<G4VMultipleScattering>(request.particle, "msc")),
        model_(process_->EmModel(0)) {
    track_.SetStep(&step_);
    step_.GetPreStepPoint()->SetMaterialCutsCouple(medium.theirs);
    step_.GetPreStepPoint()->SetStepStatus(fGeomBoundary);
    step_.GetPreStepPoint()->SetSafety(request.safety);
  }

  struct Lengths {
    double path, advance;
  };

  Lengths limit(double proposed) {
    process_->StartTracking(&track_);
    const double path = model_->ComputeTruePathLengthLimit(track_, proposed);
    return {path, proposed};
  }

  double true_length(double advance) { return model_->ComputeTrueStepLength(advance); }

  /// As draw_one gives them.
  Draw scatter(double advance) {
    auto& change = change_of<G4ParticleChangeForMSC>(*model_);
    change.ProposeMomentumDirection({0, 0, 1});
    const G4ThreeVector shift = model_->SampleScattering({0, 0, 1}, 0);
    const G4ThreeVector direction = *change.GetProposedMomentumDirection();
    return {polar_angle(direction), direction.deltaPhi(shift), advance, shift.mag()};
  }

 private:
  G4Step step_;
  G4Track track_;
  G4VMultipleScattering* process_;
  G4VMscModel* model_;
};

class Condensed : public OnEachDevice {
 protected:
  /// Calls `check(request, medium)` for both leptons in each setting.
  template <class Check>
  void for_each(Request::Kind kind, const std::vector<Setting>& settings, Check check) {
    model_ = load_gdml(data_file("materials.gdml"));
    G4Random::setTheSeed(1);
    for (const auto& [volume, energy, share] : settings) {
      for (const Particle particle : {Particle::electron, Particle::positron}) {
        SCOPED_TRACE(fmt::format("{} of {} MeV in {}, {} of its range", name_of(particle), energy,
                                 volume, share));
        const Medium medium = medium_of(model_, volume);
        const double range =
            find_process<G4VEnergyLossProcess>(particle, "eIoni").GetRange(energy, medium.theirs);
        check(Request{kind, medium.couple, particle, energy, Action::end,
                      static_cast<float>(share * range)},
              medium);
      }
    }
  }

  [[nodiscard]] std::vector<Draw> ours(const Request& request) const {
    return draw(model_, request, samples);
  }
  [[nodiscard]] const Model& model() const { return model_; }

 private:
  Model model_;
};

TEST_P(Condensed, LossFluctuations) {
  const std::vector<Setting> settings{
      {"Pb", 10, 0.1},    {"Pb", 0.02, 0.3},    {"lAr", 1000, 1e-4},   {"WATER", 1, 0.02},
      {"AIR", 100, 3e-6}, {"Si_fine", 5, 1e-3}, {"PbWO4", 0.002, 0.2}, {"Al", 0.3, 2e-4}};
  for_each(Request::Kind::fluctuation, settings, [&](const Request& request, const Medium& medium) {
    const auto draws = ours(request);
    const G4DynamicParticle particle(definition_of(request.particle), {0, 0, 1}, request.energy);
    G4VEmModel& model = *find_process<G4VEnergyLossProcess>(request.particle, "eIoni").EmModel(0);
    const double most = model.MaxSecondaryKinEnergy(&particle);
    const double cut = cut_in(*medium.theirs, idxG4ElectronCut);
    std::vector<double> theirs(samples);
    for (double& loss : theirs) {
      loss = model.GetModelOfFluctuations()->SampleFluctuations(
          medium.theirs, &particle, std::min(cut, most), most, request.length, draws[0][1]);
    }
    EXPECT_TRUE(same_distribution(column(draws, 0), theirs));
  });
}

TEST_P(Condensed, StepLimit) {
  const std::vector<Setting> settings{{"Pb", 1, 0.9},
                                      {"Al", 0.1, 0.9},
                                      {"WATER", 0.5, 0.9},
                                      {"Pb", 0.003, 0.9},
                                      {"AIR", 0.01, 0.9}};
  for_each(Request::Kind::step_limit, settings, [&](Request request, const Medium& medium) {
    for (const float share : {0.F, 0.4F}) {
      request.safety = share * request.length;
      TheirUrban urban(request, medium);
      std::vector<double> theirs(samples);
      for (double& path : theirs) path = urban.limit(request.length).path;
      // Where the least step binds it is a line, and our tables hold it to 1e-3.
      EXPECT_TRUE(same_distribution(column(ours(request), 0), theirs, 1e-3 * theirs[0]))
          << "safety " << request.safety;
    }
  });
}

TEST_P(Condensed, ScatteringAngleAndShift) {
  const std::vector<Setting> settings{{"Pb", 15, 6e-4},   {"Pb", 15, 0.1},     {"Pb", 1, 0.015},
                                      {"Pb", 1, 0.2},     {"Pb", 0.1, 0.25},   {"Al", 1, 1e-4},
                                      {"Al", 0.2, 0.03},  {"WATER", 10, 0.08}, {"AIR", 90, 1e-6},
                                      {"lAr", 0.05, 0.3}, {"Be", 3, 0.35},     {"PbWO4", 50, 0.2}};
  for_each(Request::Kind::scattering, settings, [&](Request request, const Medium& medium) {
    request.safety = request.length / 0.6F * 1.001F;  // just enough to leave the step whole
    request.safety = std::min(
        request.safety,
        static_cast<float>(0.55 * find_process<G4VEnergyLossProcess>(request.particle, "eIoni")
                                      .GetRange(request.energy, medium.theirs)));
    TheirUrban urban(request, medium);
    const auto [path, advance] = urban.limit(request.length);
    ASSERT_EQ(path, request.length);
    std::vector<Draw> theirs(samples);
    for (Draw& one : theirs) one = urban.scatter(advance);
    const auto draws = ours(request);
    EXPECT_TRUE(same_distribution(column(draws, 0), column(theirs, 0))) << "angle";
    EXPECT_TRUE(same_distribution(column(draws, 1), column(theirs, 1))) << "azimuth of the shift";
    EXPECT_NEAR(draws[0][2] / advance, 1, 1e-3);
    EXPECT_NEAR(draws[0][3] / theirs[0][3], 1, 1e-3);

    HostMemory memory;
    const SlowingTable table =
        model().physics.tables(memory).slowing_in(request.couple, request.particle);
    const auto energy = static_cast<float>(request.energy);
    const UrbanPath our_path(table, table.at(energy), energy, request.length);
    EXPECT_NEAR(
        our_path.true_length(static_cast<float>(advance / 2)) / urban.true_length(advance / 2), 1,
        1e-3);
  });
}

TERCET_ON_EACH_DEVICE(Condensed);

}  // namespace
}  // namespace tercet::transport
