#include "fuzz/targets.hpp"
#include "plasma/equilibrium/eqdsk_file.hpp"
#include "plasma/io/reader.hpp"

namespace tercet::fuzz {
namespace {

using namespace plasma;

/// Lines that start with --set are that option.
void read_case(const Scratch& folder, const std::string& input) {
  constexpr std::string_view mark = "\n--set ";
  std::string text = input;
  std::vector<std::string> settings;
  for (std::size_t at = 0; (at = text.rfind(mark)) != std::string::npos; text.erase(at))
    settings.insert(settings.begin(), text.substr(at + mark.size()));
  io::read_case(folder.write("case.toml", text), settings);
}

void read_eqdsk_numbers(const Scratch& folder, const std::string& input) {
  const EqdskFile file = read_eqdsk(folder.write("g", input));
  require(file.flux.size() == file.columns * file.rows, "psi fills the grid");
}

/// Tracing the surfaces takes a thousand times as long as reading the numbers.
void read_eqdsk_surfaces(const Scratch& folder, const std::string& input) {
  std::ignore = folder.write("g", input);
  io::read_case(folder.write("case.toml",
                             "run = 'zonal'\nstart.k_r = 0.05\n"
                             "equilibrium = {file = 'g', inverse_rho_star = 2000}"));
}

void read_profiles(const Scratch& folder, const std::string& input) {
  std::ignore = folder.write("profiles", input);
  io::read_case(folder.write("case.toml",
                             "run = 'linear'\ndomain.n = 20\nprofiles.file = 'profiles'\n"
                             "equilibrium = {a_over_R = 0.36, q = [0.86, -0.16, 2.52]}\n"
                             "units = {B0_T = 2, a_m = 0.6}"));
}

}  // namespace

std::vector<Target> plasma_targets() {
  return {{"plasma_case", read_case, 100},
          {"plasma_eqdsk", read_eqdsk_numbers},
          {"plasma_surfaces", read_eqdsk_surfaces, 10},
          {"plasma_profiles", read_profiles, 100}};
}

}  // namespace tercet::fuzz
