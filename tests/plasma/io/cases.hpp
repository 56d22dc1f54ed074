// The shortest file for each kind of run.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "core/errors.hpp"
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
inline const std::string neoclassical =
    "run = 'neoclassical'\nequilibrium = {inverse_rho_star = 400, a_over_R = 0.36, q = 1.4}\n"
    "profiles = {R_over_LT = 2, R_over_Ln = 1}\ncollisions.nu_star = 1\n";
// NOLINTEND(bugprone-throwing-static-initialization)

inline Case case_of(const std::string& text, const Settings& settings = {}) {
  const Scratch scratch;
  return read_case(scratch.write("case.toml", text), settings);
}

inline void expect_input_error(const std::function<void()>& read, const std::string& words) {
  try {
    read();
    ADD_FAILURE() << "accepted, in place of: " << words;
  } catch (const InputError& error) {
    EXPECT_NE(std::string(error.what()).find(words), std::string::npos)
        << error.what() << " lacks: " << words;
  }
}

inline void expect_refusal(const std::string& text, const Settings& settings,
                           const std::string& words) {
  expect_input_error([&] { case_of(text, settings); }, words);
}

}  // namespace tercet::plasma::io
