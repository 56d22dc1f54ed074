#pragma once

#include <string>
#include <vector>

#include "tercet/geant4.hpp"
#include "transport/geant4/import_geometry.hpp"
#include "transport/settings.hpp"

class G4Field;

namespace tercet::transport {

/// The one that Geant4 uses in a volume, on this thread, or null.
const G4Field* field_in(const G4LogicalVolume& volume);

/// Whether a field is magnetic, and the same at all times that are tried in `box`.
bool is_static_magnetic(const G4Field& field, const Bounds& box);

/// What a volume's field was at a few points, in tesla.
struct FieldWitness {
  const G4LogicalVolume* volume;
  std::vector<std::pair<Vec3d, Vec3d>> seen;
  double tolerance;

  /// Whether this thread's field there is still the same.
  [[nodiscard]] bool holds() const;
};

struct ImportedFields {
  Vec3d uniform{};                     ///< in tesla
  std::shared_ptr<const Fields> maps;  ///< unless one uniform field, or none, holds everywhere
  std::vector<std::string> reports;    ///< on each map
  std::vector<std::string> warnings;
  std::vector<FieldWitness> witnesses;
  double largest_error = 0;  ///< in tesla
};

/// Of the volumes that are `wanted`, by label.
ImportedFields import_fields(const Geometry& geometry, std::span<const LabelOrigin> labels,
                             const std::vector<bool>& wanted, const OffloadOptions& options);

}  // namespace tercet::transport
