#include "transport/geant4/import_solids.hpp"

#include <fmt/format.h>

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4DisplacedSolid.hh>
#include <G4Orb.hh>
#include <G4Para.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4ReflectedSolid.hh>
#include <G4Sphere.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4Tubs.hh>
#include <map>
#include <string_view>

#include "core/errors.hpp"
#include "transport/geant4/vectors.hpp"

namespace tercet::transport {
namespace {

/// The transform whose inner axes lie along x, y and z of the outer frame, from `origin`.
Transform frame_of(Vec3d origin, Vec3d x, Vec3d y, Vec3d z) {
  const bool aligned = x.x == 1 && y.y == 1 && z.z == 1 && x.y == 0 && x.z == 0 && y.z == 0;
  return aligned ? Transform{origin} : Transform{origin, 1, x, y, z};
}

/// The plane a x + b y + c z = reach.
Plane plane(Vec3d abc, double reach) { return {normalized(abc), -reach / norm(abc)}; }

template <class Round>
Wedge wedge_of(const Round& solid) {
  return Wedge::from_angles(solid.GetStartPhiAngle(), solid.GetDeltaPhiAngle());
}

Solid convert(const G4Box& box, SolidStore& store) {
  return store.box({box.GetXHalfLength(), box.GetYHalfLength(), box.GetZHalfLength()});
}

Solid convert(const G4Trd& trd, SolidStore& store) {
  const double z = trd.GetZHalfLength();
  const double x = (trd.GetXHalfLength1() + trd.GetXHalfLength2()) / 2;
  const double y = (trd.GetYHalfLength1() + trd.GetYHalfLength2()) / 2;
  const double x_slope = (trd.GetXHalfLength2() - x) / z;
  const double y_slope = (trd.GetYHalfLength2() - y) / z;
  return store.trapezoid({plane({0, -1, -y_slope}, y), plane({0, 1, -y_slope}, y),
                          plane({-1, 0, -x_slope}, x), plane({1, 0, -x_slope}, x)},
                         z);
}

Solid convert(const G4Trap& trap, SolidStore& store) {
  const auto side = [&](int i) {
    const TrapSidePlane p = trap.GetSidePlane(i);
    return Plane{{p.a, p.b, p.c}, p.d};
  };
  return store.trapezoid({side(0), side(1), side(2), side(3)}, trap.GetZHalfLength());
}

Solid convert(const G4Para& para, SolidStore& store) {
  // A box in the sheared coordinates y' = y - z lean_y and x' = x - z lean_x - y' tan(alpha).
  const G4ThreeVector lean = para.GetSymAxis() / para.GetSymAxis().z();
  const Vec3d y{0, 1, -lean.y()};
  const Vec3d x = Vec3d{1, 0, -lean.x()} - para.GetTanAlpha() * y;
  return store.trapezoid({plane(-y, para.GetYHalfLength()), plane(y, para.GetYHalfLength()),
                          plane(-x, para.GetXHalfLength()), plane(x, para.GetXHalfLength())},
                         para.GetZHalfLength());
}

Solid convert(const G4Tubs& tubs, SolidStore& store) {
  const double z = tubs.GetZHalfLength();
  const double inner = tubs.GetInnerRadius();
  const double outer = tubs.GetOuterRadius();
  return store.cone({Section::between({-z, inner, outer}, {z, inner, outer}), wedge_of(tubs)});
}

Solid convert(const G4Cons& cons, SolidStore& store) {
  const double z = cons.GetZHalfLength();
  return store.cone(
      {Section::between({-z, cons.GetInnerRadiusMinusZ(), cons.GetOuterRadiusMinusZ()},
                        {z, cons.GetInnerRadiusPlusZ(), cons.GetOuterRadiusPlusZ()}),
       wedge_of(cons)});
}

Solid convert(const G4Sphere& sphere, SolidStore& store) {
  const double start = sphere.GetStartThetaAngle();
  return store.sphere({sphere.GetInnerRadius(), sphere.GetOuterRadius(), wedge_of(sphere),
                       PolarCap::from_angle(1, start),
                       PolarCap::from_angle(-1, pi - start - sphere.GetDeltaThetaAngle())});
}

Solid convert(const G4Orb& orb, SolidStore& store) {
  return store.sphere({0, orb.GetRadius(), {}, {}, {}});
}

template <class Stacked>
Solid convert_stack(const Stacked& solid, int sides, SolidStore& store) {
  const Wedge wedge =
      Wedge::from_angles(solid.GetStartPhi(), solid.GetEndPhi() - solid.GetStartPhi());
  // Geant4 keeps a polyhedra's radii to its corners.
  const double to_side = sides > 0 ? std::cos(wedge.opening / sides / 2) : 1;
  const auto& given = *solid.GetOriginalParameters();
  std::vector<Section::End> planes(static_cast<std::size_t>(given.Num_z_planes));
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const auto [inner, outer] = std::minmax(given.Rmin[i], given.Rmax[i]);
    planes[i] = {given.Z_values[i], inner * to_side, outer * to_side};
  }
  return store.stack(planes, wedge, sides);
}

Solid convert(const G4Polycone& polycone, SolidStore& store) {
  return convert_stack(polycone, 0, store);
}

Solid convert(const G4Polyhedra& polyhedra, SolidStore& store) {
  if (polyhedra.IsGeneric()) throw InputError("a genericPolyhedra is not supported");
  return convert_stack(polyhedra, polyhedra.GetNumSide(), store);
}

template <class Primitive>
Solid convert_as(const G4VSolid& solid, SolidStore& store) {
  return convert(dynamic_cast<const Primitive&>(solid), store);
}

using Converter = Solid (*)(const G4VSolid&, SolidStore&);

Converter converter_for(const G4VSolid& solid) {
  static const std::map<std::string, Converter> converters{
      {"G4Box", convert_as<G4Box>},           {"G4Cons", convert_as<G4Cons>},
      {"G4Orb", convert_as<G4Orb>},           {"G4Para", convert_as<G4Para>},
      {"G4Polycone", convert_as<G4Polycone>}, {"G4Polyhedra", convert_as<G4Polyhedra>},
      {"G4Sphere", convert_as<G4Sphere>},     {"G4Trap", convert_as<G4Trap>},
      {"G4Trd", convert_as<G4Trd>},           {"G4Tubs", convert_as<G4Tubs>},
  };
  const auto found = converters.find(solid.GetEntityType());
  return found == converters.end() ? nullptr : found->second;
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

Csg import_csg(const G4VSolid& solid, SolidStore& store) {
  static const std::map<std::string, Boolean> booleans{{"G4UnionSolid", Boolean::unite},
                                                       {"G4SubtractionSolid", Boolean::subtract},
                                                       {"G4IntersectionSolid", Boolean::intersect}};
  if (converter_for(solid) != nullptr) return store.operand(import_solid(solid, store));
  if (const auto how = booleans.find(solid.GetEntityType()); how != booleans.end()) {
    Csg left = import_csg(*solid.GetConstituentSolid(0), store);
    Csg right = import_csg(*solid.GetConstituentSolid(1), store);
    return naming(solid, [&] { return combine(how->second, std::move(left), std::move(right)); });
  }
  if (const auto* moved = dynamic_cast<const G4DisplacedSolid*>(&solid)) {
    return placed(import_csg(*moved->GetConstituentMovedSolid(), store),
                  import_transform(moved->GetDirectTransform()));
  }
  if (const auto* mirrored = dynamic_cast<const G4ReflectedSolid*>(&solid)) {
    const G4Transform3D m = mirrored->GetDirectTransform3D();
    return placed(import_csg(*mirrored->GetConstituentMovedSolid(), store),
                  frame_of({m.dx(), m.dy(), m.dz()}, {m.xx(), m.yx(), m.zx()},
                           {m.xy(), m.yy(), m.zy()}, {m.xz(), m.yz(), m.zz()}));
  }
  throw InputError(fmt::format(
      "solid '{}' is a {}, which is not supported; expected a box, tube, cone, trd, trap, para, "
      "sphere, orb, polycone, polyhedra, or a union, subtraction or intersection of them",
      std::string_view(solid.GetName()), std::string_view(solid.GetEntityType())));
}

}  // namespace

Solid import_solid(const G4VSolid& solid, SolidStore& store) {
  const Converter converter = converter_for(solid);
  if (converter == nullptr) return store.boolean(import_csg(solid, store));
  return naming(solid, [&] {
    const Solid converted = converter(solid, store);
    if (!(norm(converted.bounds.size()) < 1e15))
      throw InputError("its size is not finite, or is over 1e15 mm");
    return converted;
  });
}

Transform import_transform(const G4AffineTransform& inner_to_outer) {
  const auto axis = [&](double x, double y, double z) {
    return from_geant4(inner_to_outer.TransformAxis({x, y, z}));
  };
  return frame_of(from_geant4(inner_to_outer.NetTranslation()), axis(1, 0, 0), axis(0, 1, 0),
                  axis(0, 0, 1));
}

}  // namespace tercet::transport
