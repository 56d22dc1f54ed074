#pragma once

#include <filesystem>

#include "core/device/device.hpp"
#include "core/io/json.hpp"
#include "transport/scoring/hit_settings.hpp"
#include "transport/scoring/results.hpp"

namespace tercet::transport {

struct HitRecord {
  HitSettings settings;
  std::string format;  ///< "hdf5" or "root"
  std::vector<std::string> volumes;
  uint64_t count = 0;

  [[nodiscard]] std::string file() const { return format == "root" ? "hits.root" : "hits.h5"; }
};

/// What a summary records beside the results.
struct RunRecord {
  std::filesystem::path geometry;
  double cut = 0;
  Device device;
  double setup_seconds = 0;
  double total_seconds = 0;
  Appendix appendix;
  std::filesystem::path field_map;  ///< empty if there is none
  std::optional<HitRecord> hits;
  std::filesystem::path primaries;  ///< empty for the gun
  std::string geometry_digest;
};

/// What a resumed run must have in common with the earlier one, but for its primaries' contents.
Json physics_of(const Model& model, const RunRecord& record, const Settings& settings);

void write_summary(const std::filesystem::path& file, const Model& model, const RunRecord& record,
                   const Results& results);

}  // namespace tercet::transport
