#include "transport/geant4/session.hpp"

#include <fmt/format.h>

#include <G4AssemblyStore.hh>
#include <G4EmStandardPhysics.hh>
#include <G4GDMLParser.hh>
#include <G4GeometryManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4NistManager.hh>
#include <G4PhysicalVolumeStore.hh>
#include <G4ReflectionFactory.hh>
#include <G4RegionStore.hh>
#include <G4RunManager.hh>
#include <G4StateManager.hh>
#include <G4VExceptionHandler.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <algorithm>
#include <atomic>
#include <iostream>
#include <utility>

#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "transport/geant4/data_sets.hpp"

namespace tercet::transport {
namespace {

constexpr std::size_t max_warnings = 5;

std::atomic<bool> opened = false;

class Handler final : public G4VExceptionHandler {
 public:
  explicit Handler(Session& session) : session_(&session) {}

  G4bool Notify(const char* origin, const char* /*code*/, G4ExceptionSeverity severity,
                const char* description) override {
    const std::string message =
        fmt::format("{:.400} ({})", printable(description), printable(origin));
    if (severity != JustWarning) throw InputError(message);
    session_->warn(message);
    return false;
  }

 private:
  Session* session_;
};

class Detector final : public G4VUserDetectorConstruction {
 public:
  explicit Detector(G4VPhysicalVolume* const& world) : world_(&world) {}
  G4VPhysicalVolume* Construct() override { return *world_; }

 private:
  G4VPhysicalVolume* const* world_;
};

/// Geant4 never forgets a material, and its reader finds them by name. So those of the last file
/// lose their names, or they would stand in for the next file's.
void retire_materials() {
  G4NistManager& nist = *G4NistManager::Instance();
  const auto& nist_names = nist.GetNistMaterialNames();
  const auto retired = [](const auto* thing) {
    return fmt::format("retired-{}", thing->GetIndex());
  };
  for (G4Isotope* isotope : *G4Isotope::GetIsotopeTable()) isotope->SetName(retired(isotope));
  for (G4Element* element : *G4Element::GetElementTable()) {
    if (nist.FindElement(element->GetZasInt()) != element) element->SetName(retired(element));
  }
  const std::vector<G4Material*> materials = *G4Material::GetMaterialTable();
  for (G4Material* material : materials) {
    const G4String name = material->GetName();
    material->SetName(retired(material));
    const bool from_nist = std::ranges::find(nist_names, name) != nist_names.end() &&
                           nist.FindOrBuildMaterial(name) == material;
    if (from_nist) material->SetName(name);
  }
}

/// Geant4 looks the world up after names have lost their suffixes, and can take a namesake inside
/// it.
void correct_world(G4VPhysicalVolume& world) {
  const auto placed = [&](const G4LogicalVolume* volume) {
    return std::ranges::any_of(
        *G4PhysicalVolumeStore::GetInstance(),
        [&](const G4VPhysicalVolume* p) { return p != &world && p->GetLogicalVolume() == volume; });
  };
  if (!placed(world.GetLogicalVolume())) return;
  for (G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
    if (volume->GetName() == world.GetLogicalVolume()->GetName() && !placed(volume))
      world.SetLogicalVolume(volume);
  }
}

}  // namespace

Hush::Hush() : out_(std::cout.rdbuf(nullptr)), error_(std::cerr.rdbuf(nullptr)) {}

Hush::~Hush() {
  std::cout.rdbuf(out_);
  std::cerr.rdbuf(error_);
}

Session& Session::instance() {
  static Session session;
  return session;
}

// What is made here lives until the process ends: Geant4's own statics refer to it.
Session::Session() {
  find_data_sets();
  run_manager_ = new G4RunManager;
  G4StateManager::GetStateManager()->SetExceptionHandler(new Handler(*this));
  physics_ = new G4VModularPhysicsList;
  physics_->RegisterPhysics(new G4EmStandardPhysics(0));
  run_manager_->SetUserInitialization(physics_);
  run_manager_->SetUserInitialization(new Detector(world_));
  G4AssemblyStore::GetInstance();
  opened = true;
}

bool Session::is_open() { return opened; }

void Session::close() {
  if (!opened.exchange(false)) return;
  const Hush hush;
  instance().discard_detector();
  G4RegionStore::Clean();
}

// The assembly store, made before this and so destroyed after it, complains of a closed geometry.
Session::~Session() {
  if (opened) G4GeometryManager::GetInstance()->OpenGeometry();
}

bool Session::is_built_in(const G4Region& region) {
  return region.GetName().starts_with("DefaultRegionFor");
}

void Session::discard_detector() {
  G4GeometryManager::GetInstance()->OpenGeometry();
  const std::vector<G4Region*> regions = *G4RegionStore::GetInstance();
  for (G4Region* region : regions) {
    if (!is_built_in(*region)) delete region;
  }
  G4ReflectionFactory::Instance()->Clean();
  run_manager_->ReinitializeGeometry(true, false);
  retire_materials();
  world_ = nullptr;
}

G4VPhysicalVolume& Session::read(const std::filesystem::path& file) {
  find_data_sets();
  if (std::exchange(has_read_, true)) discard_detector();
  take_warnings();
  G4GDMLParser parser;
  parser.Read(file.string(), false);
  world_ = parser.GetWorldVolume();
  if (world_ == nullptr) throw InputError("of several <setup> elements, none is named 'Default'");
  correct_world(*world_);
  sensitive_.clear();
  for (const auto& [volume, notes] : *parser.GetAuxMap()) {
    if (std::ranges::any_of(notes, [](const auto& note) { return note.type == "SensDet"; }))
      sensitive_.insert(volume);
  }
  return *world_;
}

bool Session::is_sensitive(G4LogicalVolume* volume) const {
  return sensitive_.contains(volume) ||
         sensitive_.contains(G4ReflectionFactory::Instance()->GetConstituentLV(volume));
}

void Session::build_tables(double cut) {
  G4StateManager& states = *G4StateManager::GetStateManager();
  const G4ApplicationState before = states.GetCurrentState();
  try {
    physics_->SetDefaultCutValue(cut);
    run_manager_->Initialize();
    run_manager_->PhysicsHasBeenModified();
    run_manager_->BeamOn(0);
  } catch (const InputError&) {
    states.SetNewState(before);  // or Geant4 would ignore the next detector
    throw;
  }
}

void Session::warn(std::string message) {
  if (std::ranges::find(warnings_, message) != warnings_.end()) return;
  if (warnings_.size() < max_warnings) {
    warnings_.push_back(std::move(message));
  } else {
    ++unshown_warnings_;
  }
}

std::vector<std::string> Session::take_warnings() {
  if (unshown_warnings_ > 0) {
    warnings_.push_back(fmt::format("and {} more like these", std::exchange(unshown_warnings_, 0)));
  }
  return std::exchange(warnings_, {});
}

}  // namespace tercet::transport
