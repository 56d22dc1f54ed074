// Dispatch over the kinds of shape, and booleans of them.
#pragma once

#include "transport/geometry/flat_solids.hpp"
#include "transport/geometry/round_solids.hpp"
#include "transport/geometry/stack_solid.hpp"

namespace tercet::transport {

enum class Shape : uint8_t { box, trapezoid, cone, sphere, stack, boolean };

/// What a geometry is made of. Steps are compiled for each, since code for what is absent would
/// still take a GPU's registers.
enum class Repertoire : uint8_t {
  boxes,    ///< none of them turned, and no scenes
  simple,   ///< boxes, trapezoids, tubes and cones, and no scenes
  classic,  ///< also spheres, stacks, booleans of all those, and scenes
  any,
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
  Transform frame;
};

/// The deeper operand always comes first, so a boolean needs 2^depth leaves to go beyond this.
inline constexpr int boolean_stack_depth = 16;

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

  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE double signed_distance(SolidId id, Vec3d p) const {
    if (is_box<R>(id)) return boxes[id.index].signed_distance(p);
    if constexpr (R < Repertoire::classic) {
      return ask_simple(id, [&](const auto& shape) { return shape.signed_distance(p); });
    } else {
      return id.shape == Shape::boolean ? boolean_distance(id, p) : primitive_distance(id, p);
    }
  }

  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE bool contains(SolidId id, Vec3d p) const {
    return signed_distance<R>(id, p) < 0;
  }

  /// Zero from inside, and infinite for a miss.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE double distance_to_enter(SolidId id, const Ray& ray) const {
    if (is_box<R>(id)) return boxes[id.index].first_span(ray, 0).enter;
    if constexpr (R >= Repertoire::classic) {
      if (id.shape == Shape::boolean) return boolean_change(id, ray, false);
    }
    return span<R>(id, ray).enter;
  }

  /// From inside, or from within rounding of the surface.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE double distance_to_leave(SolidId id, const Ray& ray) const {
    if (is_box<R>(id)) return boxes[id.index].distance_to_leave(ray);
    if constexpr (R >= Repertoire::classic) {
      if (id.shape == Shape::boolean) return boolean_change(id, ray, true);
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

  template <class Question>
  [[nodiscard]] TERCET_INLINE auto ask(SolidId id, Question question) const {
    switch (id.shape) {
      case Shape::trapezoid: return question(trapezoids[id.index]);
      case Shape::cone: return question(cones[id.index]);
      case Shape::sphere: return question(spheres[id.index]);
      case Shape::stack: {
        const Stack& stack = stacks[id.index];
        return question(StackView{stack, sections + stack.sections.first, edges + stack.edges.first,
                                  facets + stack.facets.first});
      }
      default: return question(boxes[id.index]);
    }
  }

  /// Of a primitive that is no box.
  template <Repertoire R>
  [[nodiscard]] TERCET_INLINE Span span(SolidId id, const Ray& ray) const {
    if constexpr (R >= Repertoire::classic) {
      return primitive_span(id, ray, 0);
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

  /// Runs a boolean on leaf values that are negative inside.
  template <class Leaf>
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
      } else {
        below[depth++] = top;
        top = term.operation == Operation::push ? leaf(term) : -leaf(term);
      }
    }
    return top;
  }

  [[nodiscard]] TERCET_OUTLINE double boolean_distance(SolidId id, Vec3d p) const {
    return evaluate(
        id, [&](const Term& term) { return primitive_distance(term.primitive, term.frame(p)); });
  }

  /// The distance at which the ray stops being `inside`, found by walking its leaves' surfaces.
  [[nodiscard]] TERCET_OUTLINE double boolean_change(SolidId id, Ray ray, bool inside) const {
    for (double t = 0;;) {
      const double probe = t + sliver + 1e-15 * t;
      double next = infinity;
      const double state = evaluate(id, [&](const Term& term) {
        const Span ahead = primitive_span(term.primitive, term.frame(ray), probe);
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
