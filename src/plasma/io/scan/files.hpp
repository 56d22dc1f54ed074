#pragma once

#include "plasma/io/scan/rows.hpp"

namespace tercet::plasma::io {

/// Writes scan.nc.
void write_dataset(const std::filesystem::path& file, const Scan& scan, const ScanOutcome& outcome);

/// The text of the scan's summary.json.
std::string summary_text(const Scan& scan, const ScanOutcome& outcome, const Appendix& appendix);

/// The table for a terminal, with the reasons below it.
std::string report(const Scan& scan, const ScanOutcome& outcome);

}  // namespace tercet::plasma::io
