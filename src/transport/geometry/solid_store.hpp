#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/device/memory.hpp"
#include "transport/geometry/csg.hpp"
#include "transport/geometry/outline.hpp"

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
  /// What is behind any four planes and within `half_z`. They need not enclose it.
  Solid convex(const std::array<Plane, 4>& faces, const Bounds& bounds, double half_z = infinity);
  Solid cone(const Cone& cone);
  Solid sphere(const Sphere& sphere);
  /// A polycone, or with `sides` a polyhedra whose radii are measured to its flat sides.
  /// The planes come in rising or falling z.
  Solid stack(std::vector<Section::End> planes, const Wedge& wedge, int sides);
  /// The same for any polygon that does not cross itself.
  Solid lathe(const std::vector<Corner>& outline, const Wedge& wedge, int sides);
  Solid quadric(const QuadricSolid& solid, const Bounds& bounds);
  Solid paraboloid(double low_radius, double high_radius, double half_z);
  Solid torus(const Torus& torus);
  /// The triangles must close, and turn the same way. See Mesh for `boxed`.
  Solid mesh(const std::vector<Triangle>& triangles, bool boxed);
  Solid boolean(const Csg& csg);

  [[nodiscard]] Csg operand(const Solid& solid) const;
  [[nodiscard]] bool has_rare_terms() const;
  [[nodiscard]] const Cone& cone_at(SolidId id) const { return cones_[id.index]; }
  [[nodiscard]] SolidsView view(Memory& memory) const;

 private:
  template <class Primitive>
  SolidId intern(Shape shape, std::vector<Primitive>& array, const Primitive& primitive);
  /// Completes a stack whose sections and edges are the last ones added.
  Solid finish(Shape shape, Stack stack, int sides, Corner least, Corner greatest);
  void add_outline(const std::vector<Section::End>& planes);

  std::vector<Box> boxes_;
  std::vector<Trapezoid> trapezoids_;
  std::vector<Cone> cones_;
  std::vector<Sphere> spheres_;
  std::vector<Stack> stacks_;
  std::vector<Section> sections_;
  std::vector<Edge> edges_;
  std::vector<Facet> facets_;
  std::vector<QuadricSolid> quadrics_;
  std::vector<Paraboloid> paraboloids_;
  std::vector<Torus> tori_;
  std::vector<Mesh> meshes_;
  std::vector<Triangle> triangles_;
  std::vector<Branch> branches_;
  std::vector<Slice> booleans_;
  std::vector<Term> terms_;
  std::map<std::pair<Shape, std::string>, uint32_t> known_;
};

}  // namespace tercet::transport
