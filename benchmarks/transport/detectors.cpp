// Two real calorimeters, whose files are not ours to ship.
#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "problems.hpp"

namespace tercet::transport {
namespace {

namespace fs = std::filesystem;

/// Its one region has no cuts, which makes them zero, so a copy without regions is read.
Model load_without_regions(const fs::path& file) {
  std::ostringstream read;
  read << std::ifstream(file).rdbuf();
  std::string text = read.str();
  const std::size_t first = text.find("<userinfo>");
  const std::size_t last = text.find("</userinfo>");
  if (last == std::string::npos || first > last)
    throw std::runtime_error(fmt::format("{} is missing, or has no regions", file.string()));
  text.replace(first, last - first, "<userinfo>");
  const fs::path copy = fs::temp_directory_path() / fmt::format("tercet-{}.gdml", getpid());
  std::ofstream(copy) << text;
  Model model = load_gdml(copy);
  fs::remove(copy);
  return model;
}

/// 1 T along z, on 128 points each way across the world.
std::shared_ptr<const Fields> map_over(const Model& model) {
  constexpr uint32_t side = 128;
  FieldMap map{GridKind::cartesian, model.geometry.world_bounds(), {side, side, side}};
  map.points.assign(std::size_t{side} * side * side, {{0, 0, 1}});
  return std::make_shared<Fields>(Fields{{std::move(map)}});
}

void print_detector(const char* name, const Model& model, const Gun& gun, const Device& device) {
  for (const bool mapped : {false, true}) {
    const Problem problem{name, "", gun, 0, 30'000};
    Settings settings = problem.settings(device);
    if (mapped) settings.maps = map_over(model);
    print_heading(fmt::format("{}{}", name, mapped ? ", 1 T map" : ""));
    const double ours = print_row("Tercet, " + device.name(), settings, [&](const Settings& s) {
      return time_tercet(problem, model, s, device);
    });
    const double theirs =
        print_row(fmt::format("Geant4 {}, 1 thread", model.geant4_version),
                  {.gun = gun, .field = {0, 0, mapped ? 1. : 0.}, .events = 20}, time_geant4);
    fmt::print("  Tercet (mixed precision) is {:.1f} times one core of Geant4 (double{}).\n",
               ours / theirs, mapped ? ", in a uniform field" : "");
  }
}

}  // namespace

void print_detectors(const fs::path& folder, const Device& device) {
  print_detector("TileCal", load_gdml(folder / "TileTB_2B1EB_nobeamline.gdml"),
                 {Particle::electron, 10'000, {2298.01, 0, 0}, Vec3d{0.970295718, 0, 0.24192193}},
                 device);
  print_detector("LHCb", load_without_regions(folder / "LHCb_Upgrade_onlyECALandHCAL.gdml"),
                 {Particle::electron, 10'000, {}, Vec3d{0.0796463588, 0.0497789743, 0.995579485}},
                 device);
}

}  // namespace tercet::transport
