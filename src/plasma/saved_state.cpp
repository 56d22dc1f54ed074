#include "plasma/saved_state.hpp"

namespace tercet::plasma {
namespace {

/// An array with some of each rank's gains: those of particles, and then those of energy.
struct Account {
  const char* name;
  std::vector<double Gains::*> terms;
  bool required;

  [[nodiscard]] std::size_t size() const { return 2 * terms.size(); }
  [[nodiscard]] double& term(Tallies& tallies, std::size_t n) const {
    return (n < terms.size() ? tallies.particles : tallies.energy).*terms[n % terms.size()];
  }
};

std::array<Account, 2> accounts() {
  return {{{"tallies",
            {&Gains::walls, &Gains::seam, &Gains::buffers, &Gains::source, &Gains::dissipation,
             &Gains::background},
            true},
           {"more_tallies",
            {&Gains::heating, &Gains::sink, &Gains::collisions, &Gains::passing},
            false}}};
}

/// The most doubles that pass through the host at a time.
constexpr std::size_t longest_piece = std::size_t{1} << 20U;

/// By mu, theta and r, or else by point alone.
struct Array {
  const char* name;
  double* values;  ///< null for delta f, which the backend converts
  std::size_t per_site;
  bool by_mu = true;
};

/// The moments follow from f, but the sweep rounds them in its own way. The source lags f.
std::vector<Array> arrays_of(const State& state, const Model& model) {
  const Grid& grid = model.geometry.grid;
  const std::size_t row = size_of(grid.alpha.count);
  std::vector<Array> arrays{
      {"delta_f", nullptr, size_of(grid.by_cell(1))},
      {"moment.plain", state.moments[0].plain, row},
      {"moment.density", state.moments[0].density, row},
      {"moment.stream", state.moments[0].stream, row},
      {"sampled_potential", &state.earlier_potential->re, size_of(2, grid.modes), false}};
  if (model.has_source) {
    arrays.push_back({"source", state.source, size_of(grid.v.count)});
    arrays.push_back({"source_sums", &state.source_sums->density, 2});
  }
  return arrays;
}

/// Every rank has all of them. They too lag f.
std::span<double> fits_of(const State& state, const Model& model) {
  const Grid& grid = model.geometry.grid;
  if (state.collisions.fits == nullptr) return {};
  return {&state.collisions.fits->density, size_of(2, grid.species(), grid.r.count)};
}

/// Calls `visit(here, first, count)` for runs that are contiguous both here and in the file.
template <class Visit>
void each_piece(const Geometry& geometry, const Array& array, Visit visit) {
  const Grid& grid = geometry.grid;
  const std::size_t length = size_of(grid.r.count, array.per_site);
  for (int m = 0; m < (array.by_mu ? grid.mu : 1); ++m) {
    for (int j = 0; j < grid.theta.count; ++j) {
      const int site = array.by_mu ? grid.site(m, j, 0).index : j * grid.r.count;
      const int plane =
          (array.by_mu ? geometry.whole_plane(m) : 0) * grid.theta.whole + grid.theta.first + j;
      for (std::size_t done = 0; done < length; done += longest_piece) {
        visit(static_cast<std::ptrdiff_t>(size_of(site, array.per_site) + done),
              size_of(plane, length) + done, std::min(longest_piece, length - done));
      }
    }
  }
}

/// Each rank's are kept apart, so that the same ranks go on to round them alike.
Tallies tallies_for(const comm::Group& ranks, const CheckpointReader& reader) {
  Tallies own{};
  for (const Account& account : accounts()) {
    if (!account.required && !reader.has(account.name)) continue;
    const std::vector<double> all = reader.array<double>(account.name);
    const std::size_t ranks_then = all.size() / account.size();
    for (std::size_t n = 0; n < all.size(); ++n) {
      const std::size_t heir = ranks_then == size_of(ranks.size()) ? n / account.size() : 0;
      if (heir == size_of(ranks.rank())) account.term(own, n % account.size()) += all[n];
    }
  }
  return own;
}

void save_tallies(Tallies own, const comm::Group& ranks, CheckpointWriter& writer) {
  for (const Account& account : accounts()) {
    std::vector<double> terms(account.size());
    for (std::size_t n = 0; n < terms.size(); ++n) terms[n] = account.term(own, n);
    writer.shared_array<double>(account.name, size_of(ranks.size(), terms.size()),
                                [&](const CheckpointWriter::Put<double>& put) {
                                  put(size_of(ranks.rank(), terms.size()), terms);
                                });
  }
}

}  // namespace

void save_state(Backend& backend, const Model& model, CheckpointWriter& writer) {
  const Grid& grid = model.geometry.grid;
  const State& state = backend.state();
  const comm::Group& over_mu = backend.peers().group(Over::mu);
  const auto mus = over_mu.reduced<uint64_t>(size_of(grid.mu));
  for (const Array& array : arrays_of(state, model)) {
    const uint64_t total =
        size_of(array.by_mu ? mus : 1, grid.theta.whole, grid.r.count, array.per_site);
    writer.shared_array<double>(array.name, total, [&](const CheckpointWriter::Put<double>& put) {
      if (!array.by_mu && !over_mu.first()) return;
      each_piece(model.geometry, array,
                 [&](std::ptrdiff_t here, uint64_t first, std::size_t count) {
                   put(first, array.values == nullptr ? backend.read_distribution(here, count)
                                                      : backend.read(array.values + here, count));
                 });
    });
  }
  save_tallies(backend.read(state.tallies).front(), backend.peers().group(Over::both), writer);
  if (const std::span<double> fits = fits_of(state, model); !fits.empty())
    writer.array("collision_fits", backend.read(fits.data(), fits.size()));
  const Clock clock = backend.read(state.clock).front();
  writer.array<double>("time", {clock.time});
  writer.array<uint64_t>("steps", {clock.steps});
}

void restore_state(Backend& backend, const Model& model, const CheckpointReader& reader) {
  const State& state = backend.state();
  std::vector<double> piece;
  for (const Array& array : arrays_of(state, model)) {
    each_piece(model.geometry, array, [&](std::ptrdiff_t here, uint64_t first, std::size_t count) {
      piece.resize(count);
      reader.read(array.name, first, std::span(piece));
      if (array.values == nullptr) {
        backend.write_distribution(here, piece);
      } else {
        backend.memory().copy(array.values + here, piece.data(), count);
      }
    });
  }
  if (const std::span<double> fits = fits_of(state, model); !fits.empty()) {
    piece.resize(fits.size());
    reader.read("collision_fits", 0, std::span(piece));
    backend.memory().copy(fits.data(), piece.data(), fits.size());
  }
  const Tallies tallies = tallies_for(backend.peers().group(Over::both), reader);
  backend.memory().copy(state.tallies, &tallies, 1);
  Clock clock = backend.read(state.clock).front();
  reader.read("time", 0, std::span(&clock.time, 1));
  reader.read("steps", 0, std::span(&clock.steps, 1));
  backend.memory().copy(state.clock, &clock, 1);
  backend.refresh();
}

}  // namespace tercet::plasma
