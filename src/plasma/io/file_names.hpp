// What a run or a scan leaves in its folder, besides a checkpoint.
#pragma once

namespace tercet::plasma::io {

inline constexpr const char* dataset_name = "plasma.nc";
inline constexpr const char* scan_name = "scan.nc";
inline constexpr const char* points_name = "scan-points";

}  // namespace tercet::plasma::io
