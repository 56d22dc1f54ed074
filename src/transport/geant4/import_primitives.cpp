#include "transport/geant4/import_primitives.hpp"

#include <G4Box.hh>
#include <G4Cons.hh>
#include <G4CutTubs.hh>
#include <G4Ellipsoid.hh>
#include <G4EllipticalCone.hh>
#include <G4EllipticalTube.hh>
#include <G4ExtrudedSolid.hh>
#include <G4GenericPolycone.hh>
#include <G4GenericTrap.hh>
#include <G4Hype.hh>
#include <G4Orb.hh>
#include <G4Para.hh>
#include <G4Paraboloid.hh>
#include <G4Polycone.hh>
#include <G4Polyhedra.hh>
#include <G4Sphere.hh>
#include <G4TessellatedSolid.hh>
#include <G4Tet.hh>
#include <G4Torus.hh>
#include <G4Trap.hh>
#include <G4Trd.hh>
#include <G4Tubs.hh>
#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "transport/geant4/vectors.hpp"
#include "transport/geometry/composed_solids.hpp"

namespace tercet::transport {
namespace {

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
  return store.cone(
      tube(tubs.GetInnerRadius(), tubs.GetOuterRadius(), tubs.GetZHalfLength(), wedge_of(tubs)));
}

Solid convert(const G4CutTubs& tubs, SolidStore& store) {
  return cut_tube(store, tubs.GetInnerRadius(), tubs.GetOuterRadius(), tubs.GetZHalfLength(),
                  wedge_of(tubs), from_geant4(tubs.GetLowNorm()), from_geant4(tubs.GetHighNorm()));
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

Solid convert(const G4Torus& torus, SolidStore& store) {
  return store.torus({torus.GetRmin(), torus.GetRmax(), torus.GetRtor(),
                      Wedge::from_angles(torus.GetSPhi(), torus.GetDPhi())});
}

Solid convert(const G4Ellipsoid& solid, SolidStore& store) {
  return ellipsoid(store, {solid.GetDx(), solid.GetDy(), solid.GetDz()}, solid.GetZBottomCut(),
                   solid.GetZTopCut());
}

Solid convert(const G4EllipticalTube& solid, SolidStore& store) {
  return elliptical_tube(store, {solid.GetDx(), solid.GetDy(), solid.GetDz()});
}

Solid convert(const G4EllipticalCone& cone, SolidStore& store) {
  return elliptical_cone(store, cone.GetSemiAxisX(), cone.GetSemiAxisY(), cone.GetZMax(),
                         cone.GetZTopCut());
}

Solid convert(const G4Hype& hype, SolidStore& store) {
  if (!(hype.GetInnerRadius() < hype.GetOuterRadius())) {
    throw InputError("it has no thickness; Geant4's reader loses the sizes in <hype_dimensions>");
  }
  return hyperbolic_tube(store, {hype.GetInnerRadius(), std::tan(hype.GetInnerStereo())},
                         {hype.GetOuterRadius(), std::tan(hype.GetOuterStereo())},
                         hype.GetZHalfLength());
}

Solid convert(const G4Paraboloid& solid, SolidStore& store) {
  return store.paraboloid(solid.GetRadiusMinusZ(), solid.GetRadiusPlusZ(), solid.GetZHalfLength());
}

Solid convert(const G4Tet& tet, SolidStore& store) {
  std::array<Vec3d, 4> vertices{};
  std::ranges::transform(tet.GetVertices(), vertices.begin(), from_geant4);
  return tetrahedron(store, vertices);
}

Solid convert(const G4GenericTrap& trap, SolidStore& store) {
  std::array<Vec3d, 8> vertices{};
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const G4TwoVector vertex = trap.GetVertices()[i];
    vertices[i] = {vertex.x(), vertex.y(), (i < 4 ? -1 : 1) * trap.GetZHalfLength()};
  }
  return arb8(store, vertices);
}

Solid convert_facets(const G4TessellatedSolid& solid, bool exact_safety, SolidStore& store) {
  std::vector<Triangle> triangles;
  for (int i = 0; i < solid.GetNumberOfFacets(); ++i) {
    const G4VFacet& facet = *solid.GetFacet(i);
    const auto vertex = [&](int which) { return from_geant4(facet.GetVertex(which)); };
    for (int last = 2; last < facet.GetNumberOfVertices(); ++last) {
      triangles.push_back({vertex(0), vertex(last - 1), vertex(last)});
    }
  }
  // From ten triangles on, Geant4 gives the safety of the box around them.
  return store.mesh(triangles, !exact_safety && triangles.size() >= 10);
}

Solid convert(const G4TessellatedSolid& solid, SolidStore& store) {
  return convert_facets(solid, false, store);
}

Solid convert(const G4ExtrudedSolid& solid, SolidStore& store) {
  const auto plain = [](const G4ExtrudedSolid::ZSection& section) {
    return section.fScale == 1 && section.fOffset.mag2() == 0;
  };
  const bool prism =
      solid.GetNofZSections() == 2 && std::ranges::all_of(solid.GetZSections(), plain);
  return convert_facets(solid, prism, store);
}

/// The azimuths of a polycone, or with sides of a polyhedra.
struct Sweep {
  Wedge wedge;
  int sides;
  double to_side;  ///< Geant4 keeps a polyhedra's radii to its corners

  template <class Swept>
  Sweep(const Swept& solid, int side_count)
      : wedge(Wedge::from_angles(solid.GetStartPhi(), solid.GetEndPhi() - solid.GetStartPhi())),
        sides(side_count),
        to_side(sides > 0 ? std::cos(wedge.opening / sides / 2) : 1) {}
};

template <class Swept>
Solid convert_outline(const Swept& solid, const Sweep& sweep, SolidStore& store) {
  std::vector<Corner> outline(static_cast<std::size_t>(solid.GetNumRZCorner()));
  for (int i = 0; Corner& corner : outline) {
    const auto [r, z] = solid.GetCorner(i++);
    corner = {r * sweep.to_side, z};
  }
  return store.lathe(outline, sweep.wedge, sweep.sides);
}

template <class Swept>
Solid convert_planes(const Swept& solid, const Sweep& sweep, SolidStore& store) {
  const auto& given = *solid.GetOriginalParameters();
  std::vector<Section::End> planes(static_cast<std::size_t>(given.Num_z_planes));
  for (std::size_t i = 0; i < planes.size(); ++i) {
    const auto [inner, outer] = std::minmax(given.Rmin[i], given.Rmax[i]);
    planes[i] = {given.Z_values[i], inner * sweep.to_side, outer * sweep.to_side};
  }
  const bool in_order = std::ranges::is_sorted(planes, std::less{}, &Section::End::z) ||
                        std::ranges::is_sorted(planes, std::greater{}, &Section::End::z);
  return in_order ? store.stack(planes, sweep.wedge, sweep.sides)
                  : convert_outline(solid, sweep, store);
}

Solid convert(const G4Polycone& polycone, SolidStore& store) {
  return convert_planes(polycone, {polycone, 0}, store);
}

Solid convert(const G4GenericPolycone& polycone, SolidStore& store) {
  return convert_outline(polycone, {polycone, 0}, store);
}

Solid convert(const G4Polyhedra& polyhedra, SolidStore& store) {
  const Sweep sweep(polyhedra, polyhedra.GetNumSide());
  return polyhedra.IsGeneric() ? convert_outline(polyhedra, sweep, store)
                               : convert_planes(polyhedra, sweep, store);
}

template <class Primitive>
std::optional<Solid> convert_as(const G4VSolid& solid, SolidStore& store) {
  const auto* primitive = dynamic_cast<const Primitive*>(&solid);
  if (primitive == nullptr) return std::nullopt;
  return convert(*primitive, store);
}

}  // namespace

std::optional<Solid> import_primitive(const G4VSolid& solid, SolidStore& store) {
  using Converter = std::optional<Solid> (*)(const G4VSolid&, SolidStore&);
  static const std::map<std::string, Converter> converters{
      {"G4Box", convert_as<G4Box>},
      {"G4Cons", convert_as<G4Cons>},
      {"G4CutTubs", convert_as<G4CutTubs>},
      {"G4Ellipsoid", convert_as<G4Ellipsoid>},
      {"G4EllipticalCone", convert_as<G4EllipticalCone>},
      {"G4EllipticalTube", convert_as<G4EllipticalTube>},
      {"G4ExtrudedSolid", convert_as<G4ExtrudedSolid>},
      {"G4GenericPolycone", convert_as<G4GenericPolycone>},
      {"G4GenericTrap", convert_as<G4GenericTrap>},
      {"G4Hype", convert_as<G4Hype>},
      {"G4Orb", convert_as<G4Orb>},
      {"G4Para", convert_as<G4Para>},
      {"G4Paraboloid", convert_as<G4Paraboloid>},
      {"G4Polycone", convert_as<G4Polycone>},
      {"G4Polyhedra", convert_as<G4Polyhedra>},
      {"G4Sphere", convert_as<G4Sphere>},
      {"G4TessellatedSolid", convert_as<G4TessellatedSolid>},
      {"G4Tet", convert_as<G4Tet>},
      {"G4Torus", convert_as<G4Torus>},
      {"G4Trap", convert_as<G4Trap>},
      {"G4Trd", convert_as<G4Trd>},
      {"G4Tubs", convert_as<G4Tubs>},
  };
  const auto found = converters.find(solid.GetEntityType());
  return found == converters.end() ? std::nullopt : found->second(solid, store);
}

}  // namespace tercet::transport
