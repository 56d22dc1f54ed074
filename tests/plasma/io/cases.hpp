// The shortest file for each kind of run.
#pragma once

#include <string>
#include <vector>

#include "plasma/io/reader.hpp"
#include "scratch.hpp"

namespace tercet::plasma::io {

using Settings = std::vector<std::string>;

// NOLINTBEGIN(bugprone-throwing-static-initialization): only if memory runs out.
inline const std::string cyclone = R"(
[equilibrium]
inverse_rho_star = 180
a_over_R = 0.36
q = [0.86, -0.16, 2.52]
[profiles]
R_over_LT = 6.96
R_over_Ln = 2.23
)";
inline const std::string linear = "run = 'linear'" + cyclone + "[domain]\nn = 20\n";
inline const std::string turbulence = "run = 'turbulence'" + cyclone;
inline const std::string zonal =
    "run = 'zonal'\nequilibrium = {inverse_rho_star = 2000, a_over_R = 0.36, q = 1.4}\n"
    "start.k_r = 0.05\n";
// NOLINTEND(bugprone-throwing-static-initialization)

inline Case case_of(const std::string& text, const Settings& settings = {}) {
  const Scratch scratch;
  return read_case(scratch.write("case.toml", text), settings);
}

}  // namespace tercet::plasma::io
