#pragma once

#include <functional>

#include "core/device/device.hpp"
#include "core/io/checkpoints.hpp"
#include "core/io/json.hpp"
#include "core/tell.hpp"
#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

struct RunRequest {
  dlpoly::JobRequest job;
  Device device;
  Precision precision = Precision::full;
  std::optional<double> skin;
  std::optional<std::filesystem::path> output;  ///< in place of CONTROL's OUTPUT; may be SCREEN
  std::optional<std::filesystem::path> out;     ///< the folder for every result
  std::function<void(dlpoly::Job&)> adjust;     ///< may change the job once it is read
  Appendix appendix;
  Checkpoints* checkpoints = nullptr;  ///< not yet open; with none, the run writes none
};

/// The job as CONTROL has it, with the request's changes and the state that a restart continues.
dlpoly::Job job_for(const RunRequest& request);

/// For what the user should know while the job runs.
struct Console {
  Tell tell;
  std::function<void(const Device&)> tell_device;
};

/// Reads a job, runs it and writes its files. Returns the main results, for a terminal.
/// Throws InputError before any earlier result is touched, and BlowUp after the files are closed.
std::string run_job(const RunRequest& request, const Console& console);

}  // namespace tercet::md::output
