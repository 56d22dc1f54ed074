#pragma once

#include <filesystem>

#include "transport/model.hpp"

namespace tercet::transport {

/// Geant4's default range cut, in mm.
inline constexpr double default_cut = 0.7;

/// Has Geant4 read a GDML file and build G4EmStandardPhysics for it, and converts both. `cut` holds
/// wherever no region has its own. Geant4 keeps this detector until the next call, which must come
/// from the same thread. Whatever is wrong with the file is an InputError.
Model load_gdml(const std::filesystem::path& file, double cut = default_cut);

struct MarkedModel {
  Model model;
  std::vector<bool> sensitive;  ///< by label: whether the file gives it the auxiliary SensDet
  std::string digest;           ///< of the file's contents
};

/// The same, for a run with hits.
MarkedModel load_marked_gdml(const std::filesystem::path& file, double cut = default_cut);

/// What a load would give as its digest. Geant4 takes no part.
std::string digest_of_gdml(const std::filesystem::path& file);

}  // namespace tercet::transport
