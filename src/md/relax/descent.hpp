// The device's side of conjugate gradients, for any coordinates that come in threes.
#pragma once

#include "md/relax/conjugate_gradients.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// Three coordinates at the point that has just been evaluated.
struct Gradient {
  Vec3d force;
  Vec3d step;     ///< of steepest descent
  double share;   ///< takes the square of the force to the sum of those on atoms
  double reach;   ///< how far a unit of the coordinates moves an atom; 0 if they are fixed
  uint32_t atom;  ///< whose Search they use
};

/// A rank's part of a Survey.
struct SurveyPart {
  Slopes slopes;
  std::array<uint64_t, 2> longest;  ///< as inverted bits, so that the least is the longest
  uint64_t fault;
};

TERCET_INLINE void open_survey(const State& state, SurveyPart* part) {
  part->longest = {~uint64_t{0}, ~uint64_t{0}};
  part->fault = state.globals->fault;
}

TERCET_INLINE Slopes slopes_of(const State& state, const Gradient* gradients, SurveyPart* part,
                               uint32_t index) {
  const auto [force, step, share, reach, atom] = gradients[index];
  if (reach == 0) return {};
  const Search& search = state.searches[atom];
  atomic_min(part->longest[0], ~bits_of(reach * norm(step)));
  atomic_min(part->longest[1], ~bits_of(reach * norm(search.direction)));
  return {dot(force, search.direction), dot(force, step), dot(force, search.last_step),
          share * dot(force, force)};
}

TERCET_INLINE void note_slopes(const State& /*state*/, const Gradient* /*gradients*/,
                               SurveyPart* part, const Slopes& slopes) {
  part->slopes = slopes;
}

/// Returns the change of the coordinates.
TERCET_INLINE Vec3d take_stride(const State& state, const Gradient& gradient,
                                const Stride& stride) {
  if (gradient.reach == 0) return {};
  Search& search = state.searches[gradient.atom];
  if (!stride.turns) return stride.length * search.direction;
  const Vec3d back = stride.back * search.direction;
  search.last_step = (1 - stride.blend) * search.last_step + stride.blend * gradient.step;
  search.direction = search.last_step + stride.memory * search.direction;
  return back + stride.length * search.direction;
}

template <class Executor>
class Descent {
 public:
  explicit Descent(Workspace<Executor>& space) : space_(space) {}

  /// Room for the gradients at a new point, which stages have to fill.
  Gradient* fit(uint32_t count) {
    count_ = count;
    space_.arrays.fit(gradients_, count);
    space_.arrays.fit(part_, 1);
    return gradients_;
  }

  [[nodiscard]] Gradient* gradients() const { return gradients_; }

  /// The same on every rank, and nothing if any has met a fault. It waits for the device.
  std::optional<Survey> survey() {
    const State& state = space_.state;
    space_.executor.template once<open_survey>(state, part_);
    space_.executor.template sum<slopes_of, note_slopes>(count_, state, gradients_, part_);
    Summand<Slopes> slopes;
    std::array<uint64_t, 2> longest{};
    for (const SurveyPart& part :
         space_.ranks.gather_everywhere(space_.memory->fetch(part_, 1).front())) {
      if (part.fault != no_fault) return std::nullopt;
      slopes.add(part.slopes);
      longest = {greater(longest[0], ~part.longest[0]), greater(longest[1], ~part.longest[1])};
    }
    Survey all{slopes.total(), 0, 0};
    memcpy(&all.longest_step, longest.data(), sizeof(double));
    memcpy(&all.longest_direction, &longest[1], sizeof(double));
    return all;
  }

 private:
  Workspace<Executor>& space_;
  Gradient* gradients_ = nullptr;
  SurveyPart* part_ = nullptr;
  uint32_t count_ = 0;
};

}  // namespace tercet::md
