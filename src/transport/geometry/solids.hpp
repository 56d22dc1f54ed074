// Dispatch over the kinds of shape, and booleans of them.
#pragma once

#include "transport/geometry/flat_solids.hpp"
#include "transport/geometry/lathe_solid.hpp"
#include "transport/geometry/mesh_solid.hpp"
#include "transport/geometry/torus_solid.hpp"

namespace tercet::transport {

/// Those after `boolean` are rare, and only Repertoire::any has them.
enum class Shape : uint8_t {
  box,
  trapezoid,
  cone,
  sphere,
  stack,
  boolean,
  lathe,
  quadric,
  paraboloid,
  torus,
  mesh,
  haze,  ///< holds no point and leaves no safety, like the gaps in Geant4's multi-union
};

/// What a geometry is made of. Steps are compiled for each, since code for what is absent would
/// still take a GPU's registers.
enum class Repertoire : uint8_t {
  boxes,    ///< none of them turned, and no scenes
  simple,   ///< boxes, trapezoids, tubes and cones, and no scenes
  classic,  ///< also spheres, stacks, booleans of all those, and scenes
  any,      ///< also rare shapes, scaled solids and multi-unions
};

/// Calls `use` with `repertoire` as a std::integral_constant.
template <class Use>
auto with_repertoire(Repertoire repertoire, Use use) {
  using enum Repertoire;
  if (repertoire == boxes) return use(std::integral_constant<Repertoire, boxes>{});
  if (repertoire == simple) return use(std::integral_constant<Repertoire, simple>{});
  if (repertoire == classic) return use(std::integral_constant<Repertoire, classic>{});
  return use(std::integral_constant<Repertoire, any>{});
}

struct SolidId {
  Shape shape;
  uint32_t index;  ///< into the array of that shape
};

enum class Operation : uint8_t { push, push_complement, unite, intersect };

/// One instruction of a boolean in postfix form. De Morgan's laws move every complement to a leaf.
struct Term {
  Operation operation;
  SolidId primitive;
  Transform frame;    ///< of a scaled solid, this is not rigid
  float stretch = 1;  ///< a length in the primitive's frame is at least this long in the boolean's
  /// If not zero, the primitive is a box around the operand that this many next terms make up, and
  /// stands in for it from outside.
  uint32_t guarded = 0;

  [[nodiscard]] bool is_rare() const {
    return primitive.shape > Shape::boolean || stretch != 1 || guarded != 0;
  }
};

/// The deeper operand always comes first, so a boolean needs 2^depth leaves to go beyond this.
inline constexpr int boolean_stack_depth = 16;

struct RareSolids {
  const QuadricSolid* quadrics;
  const Paraboloid* paraboloids;
  const Torus* tori;
  const Mesh* meshes;
  const Triangle* triangles;
  const Branch* branches;
};

struct SolidsView {
  const Box* boxes;
  const Trapezoid* trapezoids;
  const Cone* cones;
  const Sphere* spheres;
  const Stack* stacks;
  const Section* sections;
  const Edge* edges;
  const Facet* facets;
  const Slice* booleans;
  const Term* terms;
  const RareSolids* rare;  ///< behind one pointer, to keep every kernel's arguments small

  /// A distance over `enough` may be given as `enough`.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE double signed_distance(SolidId id, Vec3d p,
                                                     double enough = infinity) const {
    if (is_box<R>(id)) return boxes[id.index].signed_distance(p);
    if constexpr (R < Repertoire::classic) {
      return ask_simple(id, [&](const auto& shape) { return shape.signed_distance(p); });
    } else if constexpr (R == Repertoire::classic) {
      return id.shape == Shape::boolean ? boolean_distance(id, p) : primitive_distance(id, p);
    } else {
      return id.shape == Shape::boolean ? any_boolean_distance(id, p, enough)
                                        : leaf_distance(id, p, enough);
    }
  }

  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE bool contains(SolidId id, Vec3d p) const {
    return signed_distance<R>(id, p, 0) < 0;
  }

  /// Zero from inside, and infinite for a miss.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE double distance_to_enter(SolidId id, const Ray& ray) const {
    if (is_box<R>(id)) return boxes[id.index].first_span(ray, 0).enter;
    if constexpr (R >= Repertoire::classic) {
      if (id.shape == Shape::boolean) return boolean_change<R>(id, ray, false);
    }
    return span<R>(id, ray).enter;
  }

  /// From inside, or from within rounding of the surface.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE double distance_to_leave(SolidId id, const Ray& ray) const {
    if (is_box<R>(id)) return boxes[id.index].distance_to_leave(ray);
    if constexpr (R >= Repertoire::classic) {
      if (id.shape == Shape::boolean) return boolean_change<R>(id, ray, true);
    }
    const Span inside = span<R>(id, ray);
    return inside.enter <= sliver ? inside.exit : 0;
  }

 private:
  template <Repertoire R>
  TERCET_INLINE static bool is_box(SolidId id) {
    return R == Repertoire::boxes || id.shape == Shape::box;
  }

  template <class Question>
  [[nodiscard]] TERCET_INLINE auto ask_simple(SolidId id, Question question) const {
    return id.shape == Shape::cone ? question(cones[id.index]) : question(trapezoids[id.index]);
  }

  [[nodiscard]] TERCET_INLINE StackView stack_at(SolidId id) const {
    const Stack& stack = stacks[id.index];
    return {stack, sections + stack.sections.first, edges + stack.edges.first,
            facets + stack.facets.first};
  }

  template <class Question>
  [[nodiscard]] TERCET_INLINE auto ask(SolidId id, Question question) const {
    switch (id.shape) {
      case Shape::trapezoid: return question(trapezoids[id.index]);
      case Shape::cone: return question(cones[id.index]);
      case Shape::sphere: return question(spheres[id.index]);
      case Shape::stack: return question(stack_at(id));
      default: return question(boxes[id.index]);
    }
  }

  template <class Question>
  [[nodiscard]] TERCET_INLINE auto ask_rare(SolidId id, double enough, Question question) const {
    switch (id.shape) {
      case Shape::lathe: return question(LatheView{stack_at(id)});
      case Shape::quadric: return question(rare->quadrics[id.index]);
      case Shape::paraboloid: return question(rare->paraboloids[id.index]);
      case Shape::torus: return question(rare->tori[id.index]);
      default: {
        const Mesh& mesh = rare->meshes[id.index];
        return question(
            MeshView{mesh, rare->triangles + mesh.first_triangle, rare->branches, enough});
      }
    }
  }

  /// Of a primitive that is no box.
  template <Repertoire R>
  [[nodiscard]] TERCET_INLINE Span span(SolidId id, const Ray& ray) const {
    if constexpr (R >= Repertoire::classic) {
      return leaf_span<R>(id, ray, 0);
    } else {
      return ask_simple(id, [&](const auto& shape) { return shape.first_span(ray, 0); });
    }
  }

  [[nodiscard]] TERCET_OUTLINE double primitive_distance(SolidId id, Vec3d p) const {
    return ask(id, [&](const auto& shape) { return shape.signed_distance(p); });
  }

  [[nodiscard]] TERCET_OUTLINE Span primitive_span(SolidId id, Ray ray, double from) const {
    return ask(id, [&](const auto& shape) { return shape.first_span(ray, from); });
  }

  [[nodiscard]] TERCET_OUTLINE double rare_distance(SolidId id, Vec3d p, double enough) const {
    if (id.shape == Shape::haze) return no_safety;
    return ask_rare(id, enough, [&](const auto& shape) { return shape.signed_distance(p); });
  }

  [[nodiscard]] TERCET_OUTLINE Span rare_span(SolidId id, Ray ray, double from) const {
    if (id.shape == Shape::haze) return Span::none();
    return ask_rare(id, 0, [&](const auto& shape) { return shape.first_span(ray, from); });
  }

  [[nodiscard]] TERCET_INLINE double leaf_distance(SolidId id, Vec3d p, double enough) const {
    return id.shape > Shape::boolean ? rare_distance(id, p, enough) : primitive_distance(id, p);
  }

  template <Repertoire R>
  [[nodiscard]] TERCET_INLINE Span leaf_span(SolidId id, const Ray& ray, double from) const {
    if constexpr (R == Repertoire::any) {
      if (id.shape > Shape::boolean) return rare_span(id, ray, from);
    }
    return primitive_span(id, ray, from);
  }

  /// Runs a boolean on leaf values that are negative inside. A guard's is negative if what it
  /// guards must be asked.
  template <Repertoire R, class Leaf>
  [[nodiscard]] TERCET_INLINE double evaluate(SolidId id, Leaf leaf) const {
    std::array<double, boolean_stack_depth> below;
    std::size_t depth = 0;
    double top = 0;
    const Slice program = booleans[id.index];
    for (uint32_t i = program.first; i < program.first + program.count; ++i) {
      const Term& term = terms[i];
      if (term.operation == Operation::unite) {
        top = lesser(top, below[--depth]);
      } else if (term.operation == Operation::intersect) {
        top = greater(top, below[--depth]);
      } else if (R == Repertoire::any && term.guarded != 0) {
        const double value = leaf(term);
        if (value <= 0) continue;
        i += term.guarded;
        below[depth++] = top;
        top = term.operation == Operation::push ? value : -value;
      } else {
        below[depth++] = top;
        top = term.operation == Operation::push ? leaf(term) : -leaf(term);
      }
    }
    return top;
  }

  [[nodiscard]] TERCET_OUTLINE double boolean_distance(SolidId id, Vec3d p) const {
    return evaluate<Repertoire::classic>(
        id, [&](const Term& term) { return primitive_distance(term.primitive, term.frame(p)); });
  }

  [[nodiscard]] TERCET_OUTLINE double any_boolean_distance(SolidId id, Vec3d p,
                                                           double enough) const {
    return evaluate<Repertoire::any>(id, [&](const Term& term) {
      const double stretch = term.stretch;
      return stretch * leaf_distance(term.primitive, term.frame(p), enough * inverse_of(stretch));
    });
  }

  /// The distance at which the ray stops being `inside`, found by walking its leaves' surfaces.
  template <Repertoire R>
  [[nodiscard]] TERCET_OUTLINE double boolean_change(SolidId id, Ray ray, bool inside) const {
    for (double t = 0;;) {
      const double probe = t + sliver + 1e-15 * t;
      double next = infinity;
      const double state = evaluate<R>(id, [&](const Term& term) {
        const Span ahead = leaf_span<R>(term.primitive, term.frame(ray), probe);
        if (R == Repertoire::any && term.guarded != 0) return ahead.enter < next ? -1.0 : 1.0;
        const bool within = ahead.enter <= probe;
        next = lesser(next, within ? ahead.exit : ahead.enter);
        return within ? -1.0 : 1.0;
      });
      if ((state < 0) != inside) return t;
      if (!(next < infinity)) return infinity;
      t = next;
    }
  }
};

}  // namespace tercet::transport
