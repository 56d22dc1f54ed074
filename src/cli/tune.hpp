#pragma once

#include "cli/options.hpp"
#include "core/tune/problem.hpp"

namespace tercet::cli {

/// The command `tune`. The engines' commands go under it.
class Tuner {
 public:
  explicit Tuner(CLI::App& program);
  Tuner(const Tuner&) = delete;
  Tuner& operator=(const Tuner&) = delete;

  [[nodiscard]] CLI::App& command() const { return *command_; }

  /// Searches from the values asked for, prints the outcome and stores it. Speeds are in `unit`.
  void tune(const Options& options, const Device& device, const tune::Problem& problem,
            const Json& given, const tune::Trial& trial, std::string_view unit) const;

 private:
  CLI::App* command_;
  double budget_ = 60;
};

}  // namespace tercet::cli
