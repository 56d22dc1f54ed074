#include "transport/input/primaries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "core/errors.hpp"
#include "core/trace/scope.hpp"
#include "transport/input/hepmc_reader.hpp"

namespace tercet::transport {
namespace {

using Count = PrimaryCensus::Count;

/// Turns a generator's particles into primaries, and counts them.
class Sieve {
 public:
  explicit Sieve(const Model& model) : navigator_(model.geometry.navigator(memory_)) {}

  /// It still lacks its event and its random numbers.
  std::optional<Primary> pass(const FinalParticle& given, PrimaryCensus& census) const {
    const auto count_in = [&](Count& count) {
      ++count.particles;
      count.energy += given.energy;
      return std::nullopt;
    };
    constexpr std::array particles{Particle::electron, Particle::positron, Particle::photon};
    const auto* particle = std::ranges::find(particles, given.pdg, pdg_code);
    if (particle == particles.end()) return count_in(census.others[given.pdg]);

    // From the momentum, as in Geant4: generators often take an electron to be massless.
    const double mass = *particle == Particle::photon ? 0 : electron_mass;
    const double momentum = norm(given.momentum);
    const double energy = momentum * (momentum / (std::hypot(momentum, mass) + mass));
    if (!(energy >= lowest_energy) || energy > highest_energy)
      return count_in(census.beyond_tables);

    const Vec3f direction = normalized(given.momentum).as<float>();
    const Vec3d position = given.position + push_length(given.position) * direction.as<double>();
    const Place place = navigator_.locate(Place::world(), position);
    if (place.outside()) return count_in(census.outside_world);
    count_in(census.followed[given.pdg]);
    return Primary{.position = position,
                   .energy = energy,
                   .time = given.time,
                   .direction = direction,
                   .place = place,
                   .particle = *particle};
  }

 private:
  HostMemory memory_;
  Navigator navigator_;
};

void add_to_digest(const GeneratedEvent& event, uint64_t& digest) {
  const auto add = [&](double value) {
    digest = (std::rotl(digest, 29) ^ std::bit_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15U + 1;
  };
  add(static_cast<double>(event.number));
  for (const FinalParticle& particle : event.particles) {
    for (const Vec3d v : {particle.momentum, particle.position}) {
      for (const double value : {v.x, v.y, v.z}) add(value);
    }
    add(particle.pdg);
    add(particle.time);
  }
}

std::string left_out(const Count& count, std::string_view what) {
  return fmt::format("left out {} particle{} with {:.6g} MeV {}", count.particles,
                     count.particles == 1 ? "" : "s", count.energy, what);
}

}  // namespace

int32_t pdg_code(Particle particle) {
  return std::array{-11, 11, 22}.at(static_cast<std::size_t>(particle));
}

std::vector<std::string> PrimaryCensus::warnings() const {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> lines;
  if (!others.empty()) {
    std::vector<std::pair<int32_t, Count>> kinds(others.begin(), others.end());
    std::ranges::stable_sort(kinds, std::greater{},
                             [](const auto& kind) { return kind.second.energy; });
    Count all;
    std::vector<std::string> names;
    for (const auto& [pdg, count] : kinds) {
      all = {all.particles + count.particles, all.energy + count.energy};
      if (names.size() < most_named)
        names.push_back(fmt::format("{} of PDG code {}", count.particles, pdg));
    }
    if (kinds.size() > most_named) names.emplace_back("and more in summary.json");
    lines.push_back(
        left_out(all, fmt::format("other than e-, e+ and gamma: {}", fmt::join(names, ", "))));
  }
  if (outside_world.particles > 0)
    lines.push_back(left_out(outside_world, "starting outside the world"));
  if (beyond_tables.particles > 0)
    lines.push_back(
        left_out(beyond_tables, "beyond the physics tables, which go from 100 eV to 100 TeV"));
  if (followed.empty()) lines.emplace_back("no event has an e-, e+ or gamma of status 1 to follow");
  return lines;
}

PrimaryCensus survey_primaries(const std::filesystem::path& file, const Model& model,
                               std::optional<uint32_t> events) {
  const trace::Scope scope("survey primaries");
  HepmcReader reader(file);
  const Sieve sieve(model);
  PrimaryCensus census{file};
  while (census.events.size() < events.value_or(max_events)) {
    const std::optional<GeneratedEvent> event = reader.next();
    if (!event) break;
    add_to_digest(*event, census.digest);
    double energy = 0;
    double annihilation = 0;
    for (const FinalParticle& particle : event->particles) {
      const std::optional<Primary> primary = sieve.pass(particle, census);
      if (!primary) continue;
      if (!census.first) census.first = primary;
      energy += primary->energy;
      if (primary->particle == Particle::positron) annihilation += 2 * electron_mass;
    }
    census.events.push_back({event->number, energy});
    census.mean_energy += energy;
    census.most_energy = std::max(census.most_energy, energy + annihilation);
  }
  if (events && census.events.size() < *events) {
    throw InputError(fmt::format("{}: found {} events, and --events asks for {}", file.string(),
                                 census.events.size(), *events));
  }
  census.mean_energy /= static_cast<double>(census.events.size());
  return census;
}

Gun stand_in_gun(const PrimaryCensus& census, const Model& model) {
  Gun gun{.energy = clamped<double>(census.mean_energy, lowest_energy, highest_energy)};
  HostMemory memory;
  const Navigator navigator = model.geometry.navigator(memory);
  const double height =
      navigator.solids.signed_distance(navigator.volume_at(Place::world()).solid, {});
  if (height < -2 * push_length({})) return gun;
  if (!census.first)
    throw InputError(
        fmt::format("{}: {}", census.file.string(), fmt::join(census.warnings(), "; ")));
  gun.position = census.first->position;
  gun.direction = census.first->direction.as<double>();
  return gun;
}

Feed file_feed(const std::filesystem::path& file, const Model& model, uint64_t seed) {
  return [file, seed, reader = std::make_shared<HepmcReader>(file),
          sieve = std::make_shared<Sieve>(model)](uint32_t event, std::vector<Primary>& primaries) {
    const std::optional<GeneratedEvent> generated = reader->next();
    if (!generated) throw InputError(file.string() + ": the file has changed during the run");
    PrimaryCensus counted_before;
    Random random(seed, 2 * uint64_t{event});
    for (const FinalParticle& particle : generated->particles) {
      std::optional<Primary> primary = sieve->pass(particle, counted_before);
      if (!primary) continue;
      primary->event = event;
      primary->random = random.spawn();
      primaries.push_back(*primary);
    }
  };
}

Feed gun_feed(const Model& model, const Settings& settings) {
  const auto memory = std::make_shared<HostMemory>();
  return [memory, navigator = model.geometry.navigator(*memory), source = make_source(settings)](
             uint32_t event, std::vector<Primary>& primaries) {
    const Track track = source.primary(navigator, event);
    primaries.push_back({track.position, track.energy, 0, track.random, track.direction, event,
                         track.place, track.particle});
  };
}

}  // namespace tercet::transport
