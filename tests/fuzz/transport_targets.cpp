#include <algorithm>

#include "fuzz/targets.hpp"
#include "transport/geant4/gdml_outline.hpp"
#include "transport/input/field_table.hpp"
#include "transport/input/hepmc_reader.hpp"

namespace tercet::fuzz {
namespace {

using namespace transport;

void read_map(const Scratch& folder, const std::string& input) {
  const FieldMap map = read_field_map(folder.write("map.txt", input));
  require(map.points.size() == std::size_t{map.size.x} * map.size.y * map.size.z,
          "the points fill the grid");
}

void read_events(const Scratch& folder, const std::string& input) {
  HepmcReader reader(folder.write("events.hepmc", input));
  while (const auto event = reader.next()) {
    for (const FinalParticle& particle : event->particles)
      require(std::isfinite(norm(particle.position) + particle.time), "an origin is finite");
  }
}

void read_outline(const Scratch& folder, const std::string& input) {
  // A document type can name any file or address, and an encoding other than ASCII could hide one.
  const auto is_odd = [](unsigned char c) { return c == 0 || c > 0x7f; };
  if (input.find("<!DOCTYPE") != std::string::npos || std::ranges::any_of(input, is_odd)) return;
  const GdmlOutline outline(folder.write("world.gdml", input));
  require(outline.locate("volume 'world'").ends_with("'world'"), "a message stays whole");
}

}  // namespace

std::vector<Target> transport_targets() {
  return {{"transport_field_map", read_map},
          {"transport_hepmc", read_events},
          {"transport_gdml", read_outline}};
}

}  // namespace tercet::fuzz
