#include "transport/geometry/csg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/errors.hpp"

namespace tercet::transport {
namespace {

bool is_leaf(const Term& term) {
  return term.operation == Operation::push || term.operation == Operation::push_complement;
}

void check_leaves_asked(const std::vector<Term>& program) {
  std::size_t asked = 0;
  for (std::size_t i = 0; i < program.size(); i += 1 + program[i].guarded) {
    asked += is_leaf(program[i]) ? 1 : 0;
  }
  if (asked > max_boolean_leaves) {
    throw InputError(fmt::format("it combines more than {} primitives", max_boolean_leaves));
  }
}

int stack_depth(const std::vector<Term>& program) {
  int depth = 0;
  int deepest = 0;
  for (const Term& term : program) {
    if (term.guarded == 0) depth += is_leaf(term) ? 1 : -1;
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

std::size_t Csg::leaf_count() const {
  return 1 + static_cast<std::size_t>(std::ranges::count_if(program, std::not_fn(is_leaf)));
}

void check_leaf_count(std::size_t leaves) {
  if (leaves <= max_guarded_leaves) return;
  throw InputError(fmt::format("its multi-unions take it past {} primitives", max_guarded_leaves));
}

Csg combine(Boolean how, Csg left, Csg right) {
  if (how == Boolean::unite) left.bounds.include(right.bounds);
  if (how == Boolean::intersect) left.bounds = left.bounds.common(right.bounds);
  if (how == Boolean::subtract) {
    for (Term& term : right.program) term.operation = complement(term.operation);
  }
  if (stack_depth(right.program) > stack_depth(left.program)) left.program.swap(right.program);
  left.program.insert(left.program.end(), right.program.begin(), right.program.end());
  left.program.push_back({how == Boolean::unite ? Operation::unite : Operation::intersect, {}, {}});
  check_leaves_asked(left.program);
  check_leaf_count(left.leaf_count());
  return left;
}

Csg placed(Csg csg, const Transform& frame) {
  for (Term& term : csg.program) term.frame = frame.then(term.frame);
  csg.bounds = csg.bounds.seen_from_outside(frame);
  return csg;
}

Csg scaled(Csg csg, Vec3d factors) {
  const auto times = [&](Vec3d v) {
    return Vec3d{v.x * factors.x, v.y * factors.y, v.z * factors.z};
  };
  const auto over = [&](Vec3d v) {
    return Vec3d{v.x / factors.x, v.y / factors.y, v.z / factors.z};
  };
  for (Term& term : csg.program) {
    if (!is_leaf(term)) continue;
    const Transform& old = term.frame;
    term.frame = {times(old.shift), 1, over(old.row_x), over(old.row_y), over(old.row_z)};
    const double stretch = term.stretch * -largest_of(-factors);
    if (!(stretch > 1e-15 && stretch < 1e15)) {
      throw InputError("its scale factors must be positive, and from 1e-15 to 1e15");
    }
    term.stretch = static_cast<float>(stretch);
    if (term.stretch > stretch) term.stretch = std::nextafter(term.stretch, 0.F);
  }
  csg.bounds = {times(csg.bounds.low), times(csg.bounds.high)};
  return csg;
}

Csg guarded(Csg csg, const Csg& box) {
  Term guard = box.program.front();
  guard.guarded = static_cast<uint32_t>(csg.program.size());
  csg.program.insert(csg.program.begin(), guard);
  return csg;
}

}  // namespace tercet::transport
