// An ordinary multithreaded Geant4 application. Only `physics_list` knows of Tercet.
#include <FTFP_BERT.hh>
#include <G4ParticleGun.hh>
#include <G4ParticleTable.hh>
#include <G4RunManagerFactory.hh>
#include <G4Timer.hh>
#include <G4UserRunAction.hh>
#include <G4VUserActionInitialization.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <fstream>
#include <iostream>
#include <map>
#include <tercet/geant4.hpp>

#include "detector.hpp"

namespace {

constexpr const char* usage = R"(Usage: calorimeter [KEY=VALUE]...
  particle=e-  GeV=10  primaries=1 (in each event)  events=100  threads=1  seed=1  out=hits.csv
  scoring=steps (a sensitive detector), cells (the same, with cell sums) or action (a stepping action)
)";

struct Job {
  std::string particle = "e-", scoring = "steps", out = "hits.csv";
  double gev = 10;
  int primaries = 1, events = 100, threads = 1, seed = 1;

  /// Says whether it understood.
  bool set(const std::string& argument) {
    const std::string key = argument.substr(0, argument.find('='));
    if (key == argument) return false;
    const std::string text = argument.substr(key.size() + 1);
    const auto read = [&](auto& number) {
      std::istringstream in(text);
      return in >> number && in.eof() && number > 0;
    };
    const std::map<std::string, std::string*> words{
        {"particle", &particle}, {"scoring", &scoring}, {"out", &out}};
    const std::map<std::string, int*> counts{
        {"primaries", &primaries}, {"events", &events}, {"threads", &threads}, {"seed", &seed}};
    if (const auto count = counts.find(key); count != counts.end()) return read(*count->second);
    const auto word = words.find(key);
    if (word == words.end()) return key == "GeV" && read(gev);
    *word->second = text;
    return scoring == "steps" || scoring == "cells" || scoring == "action";
  }
};

G4VModularPhysicsList* physics_list(const Job& job) {
  tercet::OffloadOptions options;
  if (job.scoring == "cells") {
    options.hits = tercet::OffloadOptions::Hits::cells;
    options.time_bins = time_bins;
    options.time_bin_width = time_bin_width;
  }
  auto* physics = new FTFP_BERT(0);
  physics->RegisterPhysics(new tercet::OffloadPhysics(options));
  return physics;
}

class Beam : public G4VUserPrimaryGeneratorAction {
 public:
  explicit Beam(const Job& job) : gun_(job.primaries) {
    gun_.SetParticleDefinition(G4ParticleTable::GetParticleTable()->FindParticle(job.particle));
    gun_.SetParticleEnergy(job.gev * GeV);
    gun_.SetParticlePosition({-22 * cm, 0, 0});
    gun_.SetParticleMomentumDirection({1, 0, 0});
  }

  void GeneratePrimaries(G4Event* event) override { gun_.GeneratePrimaryVertex(event); }

 private:
  G4ParticleGun gun_;
};

class RunAction : public G4UserRunAction {
 public:
  G4Run* GenerateRun() override { return new Tally; }
};

class Actions : public G4VUserActionInitialization {
 public:
  explicit Actions(Job job) : job_(std::move(job)) {}

  void BuildForMaster() const override { SetUserAction(new RunAction); }

  void Build() const override {
    SetUserAction(new RunAction);
    SetUserAction(new Beam(job_));
    if (job_.scoring == "action") SetUserAction(new Stepping);
  }

 private:
  Job job_;
};

}  // namespace

int main(int argc, char** argv) {
  Job job;
  for (int i = 1; i < argc; ++i) {
    if (job.set(argv[i])) continue;
    std::cerr << "Cannot use '" << argv[i] << "'\n" << usage;
    return 2;
  }
  G4Random::setTheSeed(job.seed);
  const std::unique_ptr<G4RunManager> manager(
      G4RunManagerFactory::CreateRunManager(G4RunManagerType::MT, job.threads));
  manager->SetUserInitialization(new Detector(job.scoring != "action"));
  manager->SetUserInitialization(physics_list(job));
  manager->SetUserInitialization(new Actions(job));
  if (!G4ParticleTable::GetParticleTable()->contains(job.particle)) {
    std::cerr << "There is no particle '" << job.particle << "'\n";
    return 2;
  }
  manager->Initialize();

  G4Timer timer;
  timer.Start();
  manager->BeamOn(job.events);
  timer.Stop();
  std::cout << "The run took " << timer.GetRealElapsed() << " s\n";
  std::ofstream out(job.out);
  Tally::current().write(out);
  if (out.flush()) return 0;
  std::cerr << "Cannot write '" << job.out << "'\n";
  return 1;
}
