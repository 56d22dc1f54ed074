// 50 layers of 2.3 mm lead and 5.7 mm liquid argon, 40 x 40 cm, from x = -20 to +20 cm.
#pragma once

#include <G4Box.hh>
#include <G4LogicalVolume.hh>
#include <G4NistManager.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4SDManager.hh>
#include <G4VUserDetectorConstruction.hh>

#include "scoring.hpp"

class Detector : public G4VUserDetectorConstruction {
 public:
  explicit Detector(bool sensitive) : sensitive_(sensitive) {}

  G4VPhysicalVolume* Construct() override {
    const double lead = 2.3 * mm;
    const double argon = 5.7 * mm;
    G4LogicalVolume* world = slab("world", "G4_Galactic", 48 * cm, 48 * cm);
    G4LogicalVolume* stack = slab("stack", "G4_Galactic", layers * (lead + argon));
    G4LogicalVolume* layer = slab("layer", "G4_Galactic", lead + argon);
    place(slab("absorber", "G4_Pb", lead), layer, -argon / 2, 0);
    place(slab("gap", "G4_lAr", argon), layer, lead / 2, 1);
    new G4PVReplica("layer", layer, stack, kXAxis, layers, lead + argon);
    place(stack, world, 0, 0);
    return place(world, nullptr, 0, 0);
  }

  void ConstructSDandField() override {
    if (!sensitive_) return;
    auto* detector = new Cells;
    G4SDManager::GetSDMpointer()->AddNewDetector(detector);
    SetSensitiveDetector("absorber", detector);
    SetSensitiveDetector("gap", detector);
  }

 private:
  static G4LogicalVolume* slab(const char* name, const char* material, double thickness,
                               double side = 40 * cm) {
    return new G4LogicalVolume(new G4Box(name, thickness / 2, side / 2, side / 2),
                               G4NistManager::Instance()->FindOrBuildMaterial(material), name);
  }

  static G4VPhysicalVolume* place(G4LogicalVolume* volume, G4LogicalVolume* mother, double x,
                                  int copy) {
    return new G4PVPlacement(nullptr, {x, 0, 0}, volume, volume->GetName(), mother, false, copy);
  }

  bool sensitive_;
};
