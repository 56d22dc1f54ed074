// The lines of one event, in HepMC3's Asciiv3 or HepMC2's IO_GenEvent.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/vec3.hpp"

namespace tercet::transport {

/// A particle of status 1, in MeV, mm and ns.
struct FinalParticle {
  int32_t pdg;
  Vec3d momentum;
  double energy;  ///< total
  Vec3d position;
  double time;
};

struct GeneratedEvent {
  int64_t number = 0;
  std::vector<FinalParticle> particles;
};

/// Its functions throw InputErrors that do not name the line.
class HepmcRecords {
 public:
  using Words = std::span<const std::string_view>;

  /// `heading` is the event's E line, and `version` is 2 or 3.
  HepmcRecords(int version, Words heading);

  void add(Words line);

  /// Checks that the event is whole, and finds where its particles start.
  GeneratedEvent finish();

 private:
  struct Point {
    Vec3d position{};
    double light_path = 0;  ///< c t
  };

  /// One with no position of its own is where its first incoming particle was made.
  struct Vertex {
    bool placed = false;
    Point point;
    int64_t incoming = 0;
  };

  struct Entry {
    int64_t parent;  ///< a vertex if negative, a particle if positive, and the event if zero
    int32_t pdg;
    Vec3d momentum;
    double energy;
    bool is_final;
  };

  static Point point_in(Words four);
  void add_units(Words line);
  void add_vertex(Words line);
  void add_old_vertex(Words line);
  void add_particle(Words line);
  void check_counts() const;
  Point origin_of(const Entry& particle);

  int version_;
  int64_t number_ = 0;
  int64_t promised_vertices_ = 0, promised_particles_ = 0;
  double mev_ = 1e3, mm_ = 1;
  std::unordered_map<int64_t, Vertex> vertices_;  ///< with the event's own position as 0
  std::unordered_map<int64_t, int64_t> end_vertex_of_;
  std::vector<Entry> particles_;
};

}  // namespace tercet::transport
