// Ghosts are chosen when the pair list is built. In each step their positions go out, and the
// forces on them come back. The nearest image is found as for any atom, so no ghost is shifted.
#pragma once

#include "md/domain/grid.hpp"
#include "md/domain/links.hpp"
#include "md/domain/traffic.hpp"
#include "md/forces/force_sum.hpp"
#include "md/local_terms.hpp"
#include "md/manybody/range.hpp"

namespace tercet::md {

TERCET_INLINE uint32_t is_within(const Slot<float>* anchors, const Box& box, uint32_t atom) {
  return box.holds(anchors[atom]) ? 1 : 0;
}

TERCET_INLINE uint32_t is_outside(const Slot<float>* anchors, const Box& box, uint32_t atom) {
  return 1 - is_within(anchors, box, atom);
}

TERCET_INLINE uint32_t is_cut(const State& state, const SharedPattern<Link>& links, uint32_t atom) {
  const uint32_t site = state.site_of[atom];
  for (uint32_t k = links.starts[site]; k < links.starts[site + 1]; ++k) {
    if (relative(state, atom, links.records[k].atoms[1] - site) == state.atoms) return 1;
  }
  return 0;
}

template <class T>
TERCET_INLINE void pick(const T* from, const uint32_t* atoms, T* to, uint32_t index) {
  to[index] = from[atoms[index]];
}

/// All that pairs need of a ghost in each step: its slot, less the charge.
template <class Real>
using Spot = Vec3<Bits<Real>>;

template <class Real>
TERCET_INLINE void pick_spot(const PairList<Real>& list, const uint32_t* atoms, Spot<Real>* to,
                             uint32_t index) {
  const Slot<Real> slot = list.slots[list.slot_of[atoms[index]]];
  to[index] = {slot.x, slot.y, slot.z};
}

template <class Real>
TERCET_INLINE void place_ghost(const PairList<Real>& list, const Spot<Real>* spots,
                               uint32_t ghost) {
  Slot<Real>& slot = list.slots[list.slot_of[list.atoms + ghost]];
  slot = {spots[ghost].x, spots[ghost].y, spots[ghost].z, slot.charge};
}

template <class Real>
TERCET_INLINE void pick_charge(const Slot<Real>* slots, const uint32_t* slot_of,
                               const uint32_t* atoms, Real* to, uint32_t index) {
  to[index] = slots[slot_of[atoms[index]]].charge;
}

template <class Real>
TERCET_INLINE void charge_ghost(const PairList<Real>& list, const Real* charges, Slot<Real>* slots,
                                uint32_t ghost) {
  const uint32_t at = list.slot_of[list.atoms + ghost];
  slots[at] = {list.slots[at].x, list.slots[at].y, list.slots[at].z, charges[ghost]};
}

template <class Real>
TERCET_INLINE void take_ghost_force(const ForceSum<Real>& sum, uint32_t first, Vec3<Real>* to,
                                    uint32_t ghost) {
  to[ghost] = sum.take(first + ghost).template as<Real>();
}

template <class Real>
TERCET_INLINE void add_returned_force(const State& state, const ForceSum<Real>& sum,
                                      const uint32_t* atoms, const Vec3<Real>* forces,
                                      uint32_t index) {
  sum.add_at_slot(state, sum.slot_of[atoms[index]], forces[index]);
}

template <class Executor, class Real>
class Ghosts {
 public:
  Ghosts(Workspace<Executor>& space, const Device& device)
      : space_(space),
        positions_("positions", space.ranks, space.executor.new_courier(), device.overlap),
        forces_("forces", space.ranks, space.executor.new_courier(), device.overlap) {}

  [[nodiscard]] uint32_t count() const { return in_.total(); }
  [[nodiscard]] GhostCounts counts() const {
    return {near() - fringe_, fringe_, in_.linked.total()};
  }
  [[nodiscard]] Guests guests() const { return guests_; }

  /// Brings the ids and listed positions of new ghosts. `boxes` hold the ranks' atoms.
  void choose(const DomainGrid& grid, const std::vector<Box>& boxes, const Cell& cell,
              const Slot<float>* anchors, SharedPattern<Link> links) {
    out_ = in_ = {};
    fringe_ = 0;
    space_.ranks.alone() ? choose_own(cell, anchors) : choose_near(grid, boxes, cell, anchors);
    if (links.records != nullptr) choose_linked(links);
    State& state = space_.state;
    fit_ghosts(space_.arrays, state, count());
    space_.arrays.fit(lent_values_, out_.total());
    space_.arrays.fit(ghost_values_, count());
    fill_ghosts(state.ids);
    fill_ghosts(state.listed);
  }

  /// Starts the exchange, and returns it. Bonded terms get whole positions.
  comm::Halo& send_positions(const PairList<Real>& list) {
    const trace::Stage stage("exchange");
    const uint32_t near_out = out_.near.total();
    auto* spots = reinterpret_cast<Spot<Real>*>(lent_values_);
    Vec3d* positions = space_.state.positions;
    space_.executor.template for_each<pick_spot<Real>>(near_out, list, lent_, spots);
    space_.executor.template for_each<pick<Vec3d>>(out_.linked.total(), positions, lent_ + near_out,
                                                   lent_values_ + near_out);
    positions_.start(out_.messages(spots, lent_values_ + near_out),
                     in_.messages(ghost_spots(), positions + list.atoms + near()));
    return positions_;
  }

  /// Once that has finished.
  void place(const PairList<Real>& list) {
    const trace::Stage stage("exchange");
    space_.executor.template for_each<place_ghost<Real>>(near(), list, ghost_spots());
  }

  /// Fills in the ghosts of a copy of the slots in which another number stands for the charge.
  void share(const PairList<Real>& list, Slot<Real>* slots) {
    const trace::Stage stage("exchange");
    auto* lent = reinterpret_cast<Real*>(lent_values_);
    auto* borrowed = reinterpret_cast<Real*>(ghost_values_);
    space_.executor.template for_each<pick_charge<Real>>(out_.near.total(), slots, list.slot_of,
                                                         lent_, lent);
    positions_.start(Traffic{out_.near}.messages(lent), Traffic{in_.near}.messages(borrowed));
    positions_.finish();
    space_.executor.template for_each<charge_ghost<Real>>(near(), list, borrowed, slots);
  }

  comm::Halo& return_forces(const ForceSum<Real>& sum) {
    const trace::Stage stage("exchange");
    auto* forces = reinterpret_cast<Vec3<Real>*>(ghost_values_);
    space_.executor.template for_each<take_ghost_force<Real>>(count(), sum, space_.state.atoms,
                                                              forces);
    forces_.start(in_.messages(forces), out_.messages(returned()));
    return forces_;
  }

  void add_returned_forces(const ForceSum<Real>& sum) {
    const trace::Stage stage("exchange");
    space_.executor.template for_each<add_returned_force<Real>>(out_.total(), space_.state, sum,
                                                                lent_, returned());
  }

 private:
  /// With the fringe.
  [[nodiscard]] uint32_t near() const { return in_.near.total(); }
  [[nodiscard]] Spot<Real>* ghost_spots() const {
    return reinterpret_cast<Spot<Real>*>(ghost_values_);
  }
  [[nodiscard]] Vec3<Real>* returned() const { return reinterpret_cast<Vec3<Real>*>(lent_values_); }

  template <class T>
  void fill_ghosts(T* array) {
    const trace::Stage stage("exchange");
    auto* packed = reinterpret_cast<T*>(lent_values_);
    space_.executor.template for_each<pick<T>>(out_.total(), array, lent_, packed);
    positions_.start(out_.messages(packed), in_.messages(array + space_.state.atoms));
    positions_.finish();
  }

  /// Pairs need ghosts from half of the neighbouring ranks, and many-body terms from the rest too.
  void choose_near(const DomainGrid& grid, const std::vector<Box>& boxes, const Cell& cell,
                   const Slot<float>* anchors) {
    const Model& model = space_.model;
    const int own = space_.ranks.rank();
    const auto hosts = [&](int peer) { return needs_pair_list(model) && grid.hosts(peer, own); };
    const double radius = space_.rules.list_radius;
    lend(boxes, cell, anchors, radius, hosts);
    if (model.many_body.empty()) return;
    const uint32_t for_pairs = near();
    const double skin = radius - space_.state.cutoff;
    lend(boxes, cell, anchors, range_of(model.many_body, model.given_cutoff) + skin,
         [&](int peer) { return peer != own && !hosts(peer); });
    fringe_ = near() - for_pairs;
  }

  /// To each rank that `wants` them, the atoms within a distance of its box.
  void lend(const std::vector<Box>& boxes, const Cell& cell, const Slot<float>* anchors,
            double distance, const std::function<bool(int)>& wants) {
    const int own = space_.ranks.rank();
    std::vector<std::vector<uint32_t>> counts(boxes.size());
    for (std::size_t at = 0; at < boxes.size(); ++at) {
      const auto peer = static_cast<int>(at);
      const Box reach = boxes[at].widened(distance, cell);
      if (!wants(peer) || !reach.overlaps(boxes[static_cast<std::size_t>(own)])) continue;
      counts[at] = {space_.template choose_atoms<is_within>(lent_, out_.total(), anchors, reach)};
      out_.near.add(peer, counts[at].front());
    }
    for (int peer = 0; const std::vector<uint32_t>& coming : space_.ranks.deal(std::move(counts)))
      in_.near.add(peer++, coming.empty() ? 0 : coming.front());
  }

  /// Those within the list's radius of the three lower faces, as many as a rank among many lends.
  void choose_own(const Cell& cell, const Slot<float>* anchors) {
    const auto inner = [&](double width) {
      const Arc skin = Arc{0, 1}.widened(space_.rules.list_radius / width / 2);
      return Arc{static_cast<uint32_t>(skin.length), Arc::whole - skin.length};
    };
    const Box rest{inner(cell.widths.x), inner(cell.widths.y), inner(cell.widths.z)};
    out_.near.add(0, space_.template choose_atoms<is_outside>(lent_, 0, anchors, rest));
    in_ = out_;
  }

  void choose_linked(SharedPattern<Link> links) {
    const Introductions found = introduce(space_.model, cut_atoms(links), space_.ranks);
    const uint32_t earlier = out_.total();
    uint32_t next = space_.state.atoms + near();
    std::vector<uint32_t> lent;
    std::vector<std::array<uint32_t, 2>> guests;
    for (std::size_t at = 0; at < found.lent.size(); ++at) {
      const auto peer = static_cast<int>(at);
      out_.linked.add(peer, count_of(found.lent[at]));
      in_.linked.add(peer, count_of(found.borrowed[at]));
      lent.insert(lent.end(), found.lent[at].begin(), found.lent[at].end());
      for (const uint32_t id : found.borrowed[at]) guests.push_back({id, next++});
    }
    space_.arrays.fit(lent_, out_.total(), earlier);
    space_.memory->copy(lent_ + earlier, lent.data(), lent.size());
    std::ranges::sort(guests);
    space_.arrays.fill(guests_.records, guests);
    guests_.count = count_of(guests);
  }

  std::vector<std::array<uint32_t, 2>> cut_atoms(SharedPattern<Link> links) {
    const uint32_t count = space_.template choose_atoms<is_cut>(cut_, 0, space_.state, links);
    uint32_t*& ids = space_.scratch[1];
    space_.arrays.fit(ids, count);
    space_.executor.template for_each<pick<uint32_t>>(count, space_.state.ids, cut_, ids);
    std::vector<std::array<uint32_t, 2>> cut;
    const std::vector<uint32_t> atoms = space_.memory->fetch(cut_, count);
    for (const uint32_t id : space_.memory->fetch(ids, count))
      cut.push_back({id, atoms[cut.size()]});
    return cut;
  }

  Workspace<Executor>& space_;
  comm::Halo positions_, forces_;
  Traffic out_, in_;
  uint32_t fringe_ = 0;
  uint32_t* lent_ = nullptr;  ///< the atoms that are ghosts elsewhere, batch by batch
  uint32_t* cut_ = nullptr;
  /// Room for what is sent or received, for each atom that is lent and each ghost.
  Vec3d* lent_values_ = nullptr;
  Vec3d* ghost_values_ = nullptr;
  Guests guests_;
};

}  // namespace tercet::md
