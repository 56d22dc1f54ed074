#include "transport/geant4/import_solids.hpp"

#include <fmt/format.h>

#include <G4DisplacedSolid.hh>
#include <G4MultiUnion.hh>
#include <G4ReflectedSolid.hh>
#include <G4ScaledSolid.hh>
#include <map>
#include <string_view>

#include "core/errors.hpp"
#include "transport/geant4/import_primitives.hpp"
#include "transport/geant4/vectors.hpp"
#include "transport/geometry/composed_solids.hpp"

namespace tercet::transport {
namespace {

/// The transform whose inner axes lie along x, y and z of the outer frame, from `origin`.
Transform frame_of(Vec3d origin, Vec3d x, Vec3d y, Vec3d z) {
  const bool aligned = x.x == 1 && y.y == 1 && z.z == 1 && x.y == 0 && x.z == 0 && y.z == 0;
  return aligned ? Transform{origin} : Transform{origin, 1, x, y, z};
}

Transform frame_of(const G4Transform3D& m) {
  return frame_of({m.dx(), m.dy(), m.dz()}, {m.xx(), m.yx(), m.zx()}, {m.xy(), m.yy(), m.zy()},
                  {m.xz(), m.yz(), m.zz()});
}

/// Adds the solid's name to what is wrong with it.
template <class Build>
auto naming(const G4VSolid& solid, Build build) {
  try {
    return build();
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("solid '{}': {}", std::string_view(solid.GetName()), error.what()));
  }
}

void check_size(const Bounds& bounds) {
  if (!(norm(bounds.size()) < 1e15)) throw InputError("its size is not finite, or is over 1e15 mm");
}

/// Null unless the solid is of this class and has not renamed its type.
template <class Class>
const Class* as(const G4VSolid& solid, const char* type) {
  return solid.GetEntityType() == type ? dynamic_cast<const Class*>(&solid) : nullptr;
}

/// Imports one solid. A primitive that it uses many times is stored once.
class SolidImporter {
 public:
  explicit SolidImporter(SolidStore& store) : store_(&store) {}

  Solid import(const G4VSolid& solid) {
    const std::optional<Solid> whole = primitive(solid);
    return whole ? *whole : store_->boolean(csg(solid));
  }

 private:
  std::optional<Solid> primitive(const G4VSolid& solid) {
    if (const auto known = primitives_.find(&solid); known != primitives_.end())
      return known->second;
    return primitives_[&solid] = naming(solid, [&] {
             const std::optional<Solid> converted = import_primitive(solid, *store_);
             if (converted) check_size(converted->bounds);
             return converted;
           });
  }

  Csg csg(const G4VSolid& solid) {
    static const std::map<std::string, Boolean> booleans{
        {"G4UnionSolid", Boolean::unite},
        {"G4SubtractionSolid", Boolean::subtract},
        {"G4IntersectionSolid", Boolean::intersect}};
    if (const std::optional<Solid> leaf = primitive(solid)) return store_->operand(*leaf);
    if (const auto how = booleans.find(solid.GetEntityType()); how != booleans.end()) {
      Csg left = csg(*solid.GetConstituentSolid(0));
      Csg right = csg(*solid.GetConstituentSolid(1));
      return naming(solid, [&] { return combine(how->second, std::move(left), std::move(right)); });
    }
    if (const auto* moved = as<G4DisplacedSolid>(solid, "G4DisplacedSolid")) {
      return placed(csg(*moved->GetConstituentMovedSolid()),
                    import_transform(moved->GetDirectTransform()));
    }
    if (const auto* mirrored = as<G4ReflectedSolid>(solid, "G4ReflectedSolid")) {
      return placed(csg(*mirrored->GetConstituentMovedSolid()),
                    frame_of(mirrored->GetDirectTransform3D()));
    }
    if (const auto* resized = as<G4ScaledSolid>(solid, "G4ScaledSolid")) return csg_of(*resized);
    if (const auto* many = as<G4MultiUnion>(solid, "G4MultiUnion")) return csg_of(*many);
    throw InputError(fmt::format(
        "solid '{}' is a {}, which is not supported; expected one of Geant4's own solids, other "
        "than a twisted box, trd, trap or tube",
        std::string_view(solid.GetName()), std::string_view(solid.GetEntityType())));
  }

  Csg csg_of(const G4ScaledSolid& solid) {
    Csg original = csg(*solid.GetUnscaledSolid());
    const G4Scale3D scale = solid.GetScaleTransform();
    return naming(solid, [&] {
      Csg resized = scaled(std::move(original), {scale.xx(), scale.yy(), scale.zz()});
      check_size(resized.bounds);
      return resized;
    });
  }

  Csg csg_of(const G4MultiUnion& solid) {
    std::vector<Csg> parts;
    std::size_t leaves = 0;
    for (int i = 0; i < solid.GetNumberOfSolids(); ++i) {
      parts.push_back(placed(csg(*solid.GetSolid(i)), frame_of(solid.GetTransformation(i))));
      leaves += parts.back().leaf_count();
      naming(solid, [&] {
        check_leaf_count(leaves);
        check_size(parts.back().bounds);
      });
    }
    return naming(solid, [&] { return multi_union(*store_, std::move(parts)); });
  }

  SolidStore* store_;
  std::map<const G4VSolid*, std::optional<Solid>> primitives_;
};

}  // namespace

Solid import_solid(const G4VSolid& solid, SolidStore& store) {
  return SolidImporter(store).import(solid);
}

Transform import_transform(const G4AffineTransform& inner_to_outer) {
  const auto axis = [&](double x, double y, double z) {
    return from_geant4(inner_to_outer.TransformAxis({x, y, z}));
  };
  return frame_of(from_geant4(inner_to_outer.NetTranslation()), axis(1, 0, 0), axis(0, 1, 0),
                  axis(0, 0, 1));
}

}  // namespace tercet::transport
