#include "transport/geant4/import_model.hpp"

#include <fmt/format.h>

#include <G4LogicalVolume.hh>
#include <G4Material.hh>
#include <G4Region.hh>
#include <G4Version.hh>
#include <algorithm>
#include <map>
#include <set>

#include "transport/geant4/import_physics.hpp"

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

void name_labels(const std::vector<LabelOrigin>& origins, Model& model) {
  std::map<std::size_t, uint32_t> material_numbers;
  const auto has_material = [](const LabelOrigin& o) { return o.placed && o.material != nullptr; };
  for (const LabelOrigin& origin : origins) {
    if (has_material(origin)) material_numbers[origin.material->GetIndex()];
  }
  NameMaker material_name;
  for (auto& [index, number] : material_numbers) {
    number = static_cast<uint32_t>(model.materials.size());
    model.materials.push_back(material_name((*G4Material::GetMaterialTable())[index]->GetName()));
  }
  NameMaker volume_name;
  for (const LabelOrigin& origin : origins) {
    Label& label = model.labels.emplace_back(volume_name(origin.volume->GetName()));
    if (has_material(origin)) label.material = material_numbers.at(origin.material->GetIndex());
  }
}

/// Returns the couples in use. A volume that cannot be navigated is given the first.
std::vector<const G4MaterialCutsCouple*> assign_couples(const std::vector<LabelOrigin>& origins,
                                                        Geometry& geometry) {
  std::vector<const G4MaterialCutsCouple*> couples;
  std::vector<uint32_t> couple_of_label;
  for (const LabelOrigin& origin : origins) {
    uint32_t& number = couple_of_label.emplace_back();
    if (!origin.placed || !origin.obstacle.empty()) continue;
    const G4MaterialCutsCouple* couple = origin.couple();
    const auto known = std::ranges::find(couples, couple);
    number = static_cast<uint32_t>(known - couples.begin());
    if (known == couples.end()) couples.push_back(couple);
  }
  geometry.assign_couples(couple_of_label);
  return couples;
}

}  // namespace

const G4MaterialCutsCouple* LabelOrigin::couple() const {
  return volume->GetRegion()->FindCouple(material);
}

Model import_model(ImportedGeometry& imported) {
  Model model;
  model.geometry = std::move(imported.geometry);
  name_labels(imported.labels, model);
  model.physics = import_physics(assign_couples(imported.labels, model.geometry));
  for (const PlacementOrigin& origin : imported.placements)
    model.copy_numbers.push_back(origin.copy);
  model.geant4_version = fmt::format("{}.{}.{}", G4VERSION_NUMBER / 100, G4VERSION_NUMBER / 10 % 10,
                                     G4VERSION_NUMBER % 10);
  return model;
}

}  // namespace tercet::transport
