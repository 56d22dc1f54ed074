#pragma once

#include <filesystem>

#include "core/device/device.hpp"
#include "core/io/json.hpp"
#include "transport/scoring/results.hpp"

namespace tercet::transport {

/// What a summary records beside the results.
struct RunRecord {
  std::filesystem::path geometry;
  double cut = 0;
  Device device;
  double setup_seconds = 0;
  double total_seconds = 0;
  Appendix appendix;
  std::filesystem::path field_map;  ///< empty if there is none
};

void write_summary(const std::filesystem::path& file, const Model& model, const RunRecord& record,
                   const Results& results);

}  // namespace tercet::transport
