#include "transport/geometry/csg.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"

namespace tercet::transport {
namespace {

bool is_leaf(const Term& term) {
  return term.operation == Operation::push || term.operation == Operation::push_complement;
}

int stack_depth(const std::vector<Term>& program) {
  int depth = 0;
  int deepest = 0;
  for (const Term& term : program) {
    depth += is_leaf(term) ? 1 : -1;
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

Operation complement(Operation operation) {
  switch (operation) {
    case Operation::push: return Operation::push_complement;
    case Operation::push_complement: return Operation::push;
    case Operation::unite: return Operation::intersect;
    default: return Operation::unite;
  }
}

}  // namespace

Csg Csg::leaf(SolidId primitive, const Bounds& bounds) {
  // A leaf is a few roundings larger than its primitive. Faces that touch then overlap, so a ray
  // that lies exactly in the joint of a union is inside it.
  constexpr double scale = 1 - 0x1p-48;
  const Transform frame{
      .rotates = 1, .row_x{scale, 0, 0}, .row_y{0, scale, 0}, .row_z{0, 0, scale}};
  return {{{Operation::push, primitive, frame}}, bounds};
}

Csg combine(Boolean how, Csg left, Csg right) {
  if ((left.program.size() + right.program.size()) / 2 + 1 > max_boolean_leaves) {
    throw InputError(fmt::format("it combines more than {} primitives", max_boolean_leaves));
  }
  if (how == Boolean::unite) left.bounds.include(right.bounds);
  if (how == Boolean::intersect) left.bounds = left.bounds.common(right.bounds);
  if (how == Boolean::subtract) {
    for (Term& term : right.program) term.operation = complement(term.operation);
  }
  if (stack_depth(right.program) > stack_depth(left.program)) left.program.swap(right.program);
  left.program.insert(left.program.end(), right.program.begin(), right.program.end());
  left.program.push_back({how == Boolean::unite ? Operation::unite : Operation::intersect, {}, {}});
  return left;
}

Csg placed(Csg csg, const Transform& frame) {
  for (Term& term : csg.program) term.frame = frame.then(term.frame);
  csg.bounds = csg.bounds.seen_from_outside(frame);
  return csg;
}

}  // namespace tercet::transport
