#pragma once

#include <functional>
#include <string_view>

#include "core/device/device.hpp"
#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

struct RunRequest {
  dlpoly::JobRequest job;
  Device device;
  Precision precision = Precision::full;
  std::optional<double> skin;
  std::optional<std::filesystem::path> output;  ///< in place of CONTROL's OUTPUT; may be SCREEN
  std::optional<std::filesystem::path> out;     ///< the folder for every result
};

/// For what the user should know while the job runs.
struct Console {
  std::function<void(std::string_view kind, std::string_view message)> tell;
  std::function<void(const Device&)> tell_device;
};

/// Reads a job, runs it and writes its files. Returns the main results, for a terminal.
/// Throws InputError before any earlier result is touched, and BlowUp after the files are closed.
std::string run_job(const RunRequest& request, const Console& console);

}  // namespace tercet::md::output
