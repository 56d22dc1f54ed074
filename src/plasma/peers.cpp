#include "plasma/peers.hpp"

#include "core/trace/scope.hpp"
#include "plasma/vlasov/seam.hpp"

namespace tercet::plasma {

Peers::Peers(const Device& device, Split split, const Grid& grid,
             const std::function<std::unique_ptr<Courier>()>& new_courier)
    : grid_(grid) {
  if (split.ranks() == 1 && !grid.exchanges) return;
  const comm::Group& all = device.ranks;
  groups_ = {all.split(split.theta_part(all.rank())), all.split(split.mu_part(all.rank())), all};
  if (!all.alone()) courier_ = new_courier();
  if (split.mu > 1)
    mu_halo_.emplace("collision halo", group(Over::mu), new_courier(), device.overlap);
  if (!grid.exchanges) return;
  halo_.emplace("distribution halo", group(Over::theta), new_courier(), device.overlap);
  small_halo_.emplace("potential halo", group(Over::theta), new_courier(), device.overlap);
}

void Peers::reduce(Over over, void* values, std::size_t count, comm::Number number,
                   comm::Reduction reduction) {
  if (group(over).alone() || count == 0) return;
  const trace::Scope scope("sum over ranks");
  comm::Network& network = *group(over).network();
  if (!courier_) {
    network.reduce(values, count, number, reduction);
    return;
  }
  const std::size_t bytes = count * sizeof(double);
  std::byte* const pinned = courier_->begin(bytes);
  courier_->fetch(pinned, values, bytes);
  while (!courier_->fetched(0)) {
    if (halo_) halo_->advance();
  }
  network.reduce(pinned, count, number, reduction);
  courier_->deliver(values, pinned, bytes);
  courier_->end();
}

// For one mu the planes are contiguous, so they need no packing. The neighbour below may be the one
// above too, and so what goes down is listed first at both ends.
void Peers::start(comm::Halo& halo, std::initializer_list<Ghosted> arrays) const {
  const comm::Group& ring = group(Over::theta);
  const int below = (ring.rank() + ring.size() - 1) % ring.size();
  const int above = (ring.rank() + 1) % ring.size();
  const int top = grid_.theta.count;
  std::vector<comm::Message> sends;
  std::vector<comm::Message> receives;
  for (const Ghosted& array : arrays) {
    const std::size_t bytes = size_of(ghosts, grid_.plane(), array.site_bytes);
    for (int m = 0; m < grid_.mu && bytes > 0; ++m) {
      const auto planes = [&](int j) {
        return array.values + grid_.site(m, j, -ghosts).index * array.site_bytes;
      };
      const auto send = [&](int peer, bool at_seam, int side, int j) {
        if (at_seam && array.outbox != nullptr) {
          sends.push_back(
              {peer, array.outbox + outbox_site(grid_, side, m) * array.site_bytes, bytes});
        } else if (at_seam || !array.seam_only) {
          sends.push_back({peer, planes(j), bytes});
        }
      };
      const auto receive = [&](int peer, bool at_seam, int j) {
        if (at_seam || !array.seam_only) receives.push_back({peer, planes(j), bytes});
      };
      send(below, grid_.has_seam_below(), 1, 0);
      receive(above, grid_.has_seam_above(), top);
      send(above, grid_.has_seam_above(), 0, top - ghosts);
      receive(below, grid_.has_seam_below(), -ghosts);
    }
  }
  halo.start(sends, receives);
}

void Peers::start_ghosts(std::initializer_list<Ghosted> arrays) { start(*halo_, arrays); }

void Peers::finish_ghosts() { halo_->finish(); }

void Peers::swap_ghosts(const Ghosted& array) {
  halo_->advance();
  start(*small_halo_, {array});
  const trace::Scope scope("tend exchanges");
  while (!small_halo_->advance()) halo_->advance();
  small_halo_->finish();
}

void Peers::start_mu_ghosts(const Ghosted& array, void* inbox) {
  if (!mu_halo_) return;
  const comm::Group& line = group(Over::mu);
  const std::size_t bytes = size_of(grid_.theta.count, grid_.plane(), array.site_bytes);
  const auto plane = [&](void* planes, int m) {
    return static_cast<std::byte*>(planes) + grid_.site(m, 0, -ghosts).index * array.site_bytes;
  };
  std::vector<comm::Message> sends;
  std::vector<comm::Message> receives;
  for (int species = 0; species < grid_.species(); ++species) {
    for (const int side : {0, 1}) {
      const int peer = line.rank() + 2 * side - 1;
      if (peer < 0 || peer == line.size()) continue;
      sends.push_back(
          {peer, plane(array.values, species * grid_.ions + side * (grid_.ions - 1)), bytes});
      receives.push_back({peer, plane(inbox, 2 * species + side), bytes});
    }
  }
  mu_halo_->start(sends, receives);
}

void Peers::finish_mu_ghosts() {
  if (mu_halo_) mu_halo_->finish();
}

}  // namespace tercet::plasma
