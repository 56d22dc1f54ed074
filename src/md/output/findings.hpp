// What the analyses of frames have found, for OUTPUT and summary.json.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "md/analysis/autocorrelation.hpp"
#include "md/analysis/defects.hpp"

namespace tercet::md::output {

inline constexpr std::array defect_labels{"frenkel_pairs", "ws_interstitials", "ws_vacancies",
                                          "antisites",     "interstitials",    "vacancies"};

struct DefectRecord {
  uint64_t step = 0;
  double time = 0;
  std::array<uint64_t, defect_labels.size()> counts{};

  [[nodiscard]] uint64_t frenkel_pairs() const { return counts.front(); }
};

struct DefectHistory {
  std::string reference;
  std::vector<DefectRecord> records;
};

struct Findings {
  std::vector<DefectHistory> defects;
  Correlation vaf;  ///< the sum of all profiles, or the last one if they are not averaged
};

}  // namespace tercet::md::output
