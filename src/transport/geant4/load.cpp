#include "transport/geant4/load.hpp"

#include <fmt/format.h>

#include <G4LogicalVolumeStore.hh>
#include <G4Material.hh>
#include <G4MaterialCutsCouple.hh>
#include <G4ProductionCuts.hh>
#include <G4RegionStore.hh>
#include <G4Version.hh>
#include <algorithm>
#include <map>
#include <set>

#include "core/errors.hpp"
#include "transport/geant4/gdml_outline.hpp"
#include "transport/geant4/import_geometry.hpp"
#include "transport/geant4/import_physics.hpp"
#include "transport/geant4/session.hpp"

namespace tercet::transport {
namespace {

/// Names repeat once their pointer suffixes are gone. The second gets "#2", and so on.
class NameMaker {
 public:
  std::string operator()(const std::string& name) {
    std::string unique = name;
    int& seen = seen_[name];
    do {
      if (++seen > 1) unique = fmt::format("{}#{}", name, seen);
    } while (!taken_.insert(unique).second);
    return unique;
  }

 private:
  std::map<std::string, int> seen_;
  std::set<std::string> taken_;
};

/// Names the volumes and materials, and returns the couples that the placed volumes use.
std::vector<const G4MaterialCutsCouple*> label_volumes(const ImportedGeometry& imported,
                                                       Model& model) {
  std::map<std::size_t, uint32_t> material_numbers;
  for (const G4LogicalVolume* volume : imported.placed)
    material_numbers[volume->GetMaterial()->GetIndex()];
  NameMaker material_name;
  for (auto& [index, number] : material_numbers) {
    number = static_cast<uint32_t>(model.materials.size());
    model.materials.push_back(material_name((*G4Material::GetMaterialTable())[index]->GetName()));
  }

  std::vector<const G4MaterialCutsCouple*> couples;
  std::vector<uint32_t> couple_of_label;
  NameMaker volume_name;
  for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
    Label& label = model.labels.emplace_back(volume_name(volume->GetName()));
    uint32_t& couple = couple_of_label.emplace_back();
    if (!imported.placed.contains(volume)) continue;
    label.material = material_numbers.at(volume->GetMaterial()->GetIndex());
    const auto known = std::ranges::find(couples, volume->GetMaterialCutsCouple());
    couple = static_cast<uint32_t>(known - couples.begin());
    if (known == couples.end()) couples.push_back(volume->GetMaterialCutsCouple());
  }
  model.geometry.assign_couples(couple_of_label);
  return couples;
}

void warn_of_missing_cuts(Session& session) {
  for (const G4Region* region : *G4RegionStore::GetInstance()) {
    const G4ProductionCuts* cuts = region->GetProductionCuts();
    if (Session::is_built_in(*region) || cuts == nullptr) continue;
    if (cuts->GetProductionCut("gamma") > 0 && cuts->GetProductionCut("e-") > 0) continue;
    session.warn(
        fmt::format("region '{}' lacks a gamcut or an ecut, so that cut is zero, as in Geant4, and "
                    "the run is slow",
                    std::string_view(region->GetName())));
  }
}

}  // namespace

Model load_gdml(const std::filesystem::path& file, double cut) {
  if (!(cut >= 0) || cut > 1e9) {
    throw InputError(fmt::format("cut: found {:g} mm, expected a length from 0 to 1000 km", cut));
  }
  const GdmlOutline outline(file);
  const Hush hush;
  Session& session = Session::instance();
  Model model;
  try {
    ImportedGeometry imported = import_geometry(session.read(file));
    model.geometry = std::move(imported.geometry);
    for (const std::string& warning : outline.warnings()) session.warn(warning);
    warn_of_missing_cuts(session);
    session.build_tables(cut);
    model.physics = import_physics(label_volumes(imported, model));
  } catch (const InputError& error) {
    throw InputError(outline.locate(error.what()));
  }
  model.envelopes = choose_envelopes(model.geometry, model.physics);
  model.warnings = session.take_warnings();
  model.geant4_version = fmt::format("{}.{}.{}", G4VERSION_NUMBER / 100, G4VERSION_NUMBER / 10 % 10,
                                     G4VERSION_NUMBER % 10);
  return model;
}

}  // namespace tercet::transport
