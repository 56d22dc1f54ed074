#include "transport/input/hepmc_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "core/io/words.hpp"
#include "transport/tracking/traced.hpp"

namespace tercet::transport {
namespace {

using Words = HepmcRecords::Words;

/// Attributes, weights and their names, tools, cross sections, heavy ions and PDFs.
constexpr std::string_view unused_records = "AWNTCHF";

template <class Integer = int32_t>
Integer whole(std::string_view word) {
  Integer value = 0;
  const char* const end = std::to_address(word.end());
  const auto [rest, error] = std::from_chars(std::to_address(word.begin()), end, value);
  if (error == std::errc{} && rest == end) return value;
  throw InputError(
      fmt::format("found '{}', expected a whole number of {} bits", word, 8 * sizeof(Integer)));
}

double real(std::string_view word) {
  const double value = parse_quantity(word, {});
  if (std::abs(value) < 1e100) return value;
  throw InputError(fmt::format("'{}' is too large", word));
}

Vec3d vector_in(Words words) { return {real(words[0]), real(words[1]), real(words[2])}; }

void expect(bool holds, Words line, std::string_view form) {
  if (!holds) throw InputError(fmt::format("found {} fields, expected '{}'", line.size(), form));
}

/// Takes "@ x y z t" off the end of a line, and returns the numbers if it was there.
Words take_position(Words& line) {
  if (line.size() < 5 || line[line.size() - 5] != "@") return {};
  const Words four = line.last(4);
  line = line.first(line.size() - 5);
  return four;
}

}  // namespace

HepmcRecords::Point HepmcRecords::point_in(Words four) {
  return four.empty() ? Point{} : Point{vector_in(four), real(four[3])};
}

HepmcRecords::HepmcRecords(int version, Words heading) : version_(version) {
  vertices_[0] = {true, point_in(take_position(heading))};
  if (version == 3) {
    expect(heading.size() == 4, heading, "E number vertices particles [@ x y z t]");
    promised_particles_ = whole(heading[3]);
  } else {
    expect(heading.size() >= 11, heading,
           "E number mpi scale alpha_s alpha process vertex vertices beam beam ...");
    promised_vertices_ = whole(heading[8]);
  }
  number_ = whole<int64_t>(heading[1]);
}

void HepmcRecords::add(Words line) {
  const std::string_view key = line[0];
  if (key == "P") {
    add_particle(line);
  } else if (key == "V") {
    version_ == 3 ? add_vertex(line) : add_old_vertex(line);
  } else if (key == "U") {
    add_units(line);
  } else if (key.size() != 1 || unused_records.find(key) == std::string_view::npos) {
    throw InputError(fmt::format("found {}, expected a record such as E, U, V or P", excerpt(key)));
  }
}

void HepmcRecords::add_units(Words line) {
  constexpr std::string_view form = "U GEV|MEV MM|CM";
  expect(line.size() == 3, line, form);
  const auto is = [&](std::size_t i, std::string_view unit) { return same_word(line[i], unit); };
  if (!(is(1, "GEV") || is(1, "MEV")) || !(is(2, "MM") || is(2, "CM")))
    throw InputError(fmt::format("found the units '{} {}', expected '{}'", line[1], line[2], form));
  mev_ = is(1, "GEV") ? 1e3 : 1;
  mm_ = is(2, "CM") ? 10 : 1;
}

void HepmcRecords::add_vertex(Words line) {
  const Words position = take_position(line);
  // Early writers leave out the status.
  const auto list = std::ranges::find_if(line, [](auto word) { return word.starts_with('['); });
  const auto before = list - line.begin();
  expect((before == 2 || before == 3) && list != line.end() && line.back().ends_with(']'), line,
         "V id status [incoming,...] [@ x y z t]");
  const int64_t id = whole(line[1]);
  Vertex vertex{!position.empty(), point_in(position)};
  for (std::string_view word : Words(list, line.end())) {
    while (!word.empty()) {
      const std::size_t length = std::min(word.find_first_of("[,]"), word.size());
      if (length > 0) {
        const int64_t particle = whole(word.substr(0, length));
        if (particle < 0 || particle > promised_particles_)
          throw InputError(fmt::format("the event has no particle {}", particle));
        if (vertex.incoming == 0) vertex.incoming = particle;
        end_vertex_of_[particle] = id;
      }
      word.remove_prefix(std::min(length + 1, word.size()));
    }
  }
  if (id >= 0 || !vertices_.emplace(id, vertex).second)
    throw InputError(fmt::format("found vertex {}, expected a new, negative number", id));
}

/// In HepMC2 a vertex is followed by its particles, so its own number is of no use.
void HepmcRecords::add_old_vertex(Words line) {
  expect(line.size() >= 9, line, "V barcode id x y z t orphans outgoing ...");
  promised_particles_ += int64_t{whole(line[7])} + whole(line[8]);
  const int64_t id = -std::ssize(vertices_);
  vertices_[id] = {true, point_in(line.subspan(3, 4))};
}

void HepmcRecords::add_particle(Words line) {
  int64_t parent = 1 - std::ssize(vertices_);
  if (version_ == 3) {
    expect(line.size() == 10, line, "P id parent pdg px py pz e m status");
    if (whole(line[1]) != std::ssize(particles_) + 1)
      throw InputError(
          fmt::format("found particle {}, expected {}", line[1], particles_.size() + 1));
    parent = whole(line[2]);
  } else {
    expect(line.size() >= 13, line, "P barcode pdg px py pz e m status theta phi vertex flows ...");
    if (parent == 0) throw InputError("found a particle, expected its vertex first");
  }
  const Words own = line.subspan(version_ == 3 ? 3 : 2);
  particles_.push_back(
      {parent, whole(own[0]), vector_in(own.subspan(1)), real(own[4]), whole(own[6]) == 1});
}

void HepmcRecords::check_counts() const {
  const auto check = [](bool holds, int64_t found, int64_t promised, std::string_view what) {
    if (holds) return;
    throw InputError(fmt::format("found {} {} in this event, expected {}; is the file cut short?",
                                 found, what, promised));
  };
  const int64_t vertices = std::ssize(vertices_) - 1;
  const int64_t particles = std::ssize(particles_);
  // HepMC3 leaves out plain vertices, and some writers of HepMC2 count too few particles.
  check(version_ == 3 || vertices == promised_vertices_, vertices, promised_vertices_, "vertices");
  check(version_ == 3 ? particles == promised_particles_ : particles >= promised_particles_,
        particles, promised_particles_, "particles");
  for (const Entry& particle : particles_) {
    if (particle.parent > 0 ? particle.parent <= particles : vertices_.contains(particle.parent))
      continue;
    throw InputError(fmt::format("particle {} of this event comes from {} {}, which is not there",
                                 &particle - particles_.data() + 1,
                                 particle.parent > 0 ? "particle" : "vertex", particle.parent));
  }
}

HepmcRecords::Point HepmcRecords::origin_of(const Entry& particle) {
  const auto parent_of = [&](int64_t id) {
    return id > 0 ? particles_[static_cast<std::size_t>(id - 1)].parent : 0;
  };
  // The vertex that is left out after a particle is entered under that particle's number.
  std::vector<Vertex*> unplaced;
  for (int64_t at = particle.parent;;) {
    if (at > 0 && end_vertex_of_.contains(at)) at = end_vertex_of_[at];
    Vertex& vertex = vertices_.try_emplace(at, Vertex{.incoming = at}).first->second;
    if (vertex.placed) {
      for (Vertex* heir : unplaced) *heir = vertex;
      return vertex.point;
    }
    if (unplaced.size() > vertices_.size())
      throw InputError("a particle of this event is its own ancestor");
    unplaced.push_back(&vertex);
    at = parent_of(vertex.incoming);
  }
}

GeneratedEvent HepmcRecords::finish() {
  check_counts();
  GeneratedEvent event{number_};
  for (const Entry& particle : particles_) {
    if (!particle.is_final) continue;
    const Point origin = origin_of(particle);
    event.particles.push_back({particle.pdg, mev_ * particle.momentum, mev_ * particle.energy,
                               mm_ * origin.position, mm_ * origin.light_path / speed_of_light});
  }
  return event;
}

}  // namespace tercet::transport
