#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device/memory.hpp"
#include "transport/geometry/csg.hpp"

namespace tercet::transport {

struct Solid {
  SolidId id;
  Bounds bounds;
};

/// Owns the solids of a geometry. Equal primitives are stored once.
class SolidStore {
 public:
  Solid box(Vec3d half);
  Solid trapezoid(const std::array<Plane, 4>& sides, double half_z);
  Solid cone(const Cone& cone);
  Solid sphere(const Sphere& sphere);
  /// A polycone, or with `sides` a polyhedra whose radii are measured to its flat sides.
  /// The planes come in rising or falling z.
  Solid stack(std::vector<Section::End> planes, const Wedge& wedge, int sides);
  Solid boolean(const Csg& csg);

  [[nodiscard]] Csg operand(const Solid& solid) const;
  [[nodiscard]] const Cone& cone_at(SolidId id) const { return cones_[id.index]; }
  [[nodiscard]] SolidsView view(Memory& memory) const;

 private:
  template <class Primitive>
  SolidId intern(Shape shape, std::vector<Primitive>& array, const Primitive& primitive);
  void add_outline(const std::vector<Section::End>& planes);

  std::vector<Box> boxes_;
  std::vector<Trapezoid> trapezoids_;
  std::vector<Cone> cones_;
  std::vector<Sphere> spheres_;
  std::vector<Stack> stacks_;
  std::vector<Section> sections_;
  std::vector<Edge> edges_;
  std::vector<Facet> facets_;
  std::vector<Slice> booleans_;
  std::vector<Term> terms_;
  std::map<std::pair<Shape, std::string>, uint32_t> known_;
};

}  // namespace tercet::transport
