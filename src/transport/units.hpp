// The units that users may write. A bare number is in MeV, mm, tesla or ns.
#pragma once

#include <array>

#include "core/io/text.hpp"

namespace tercet::transport {

inline constexpr std::array energy_units{Unit{"eV", 1e-6}, Unit{"keV", 1e-3}, Unit{"MeV", 1},
                                         Unit{"GeV", 1e3}, Unit{"TeV", 1e6},  Unit{"PeV", 1e9}};
inline constexpr std::array length_units{Unit{"nm", 1e-6}, Unit{"um", 1e-3}, Unit{"µm", 1e-3},
                                         Unit{"mm", 1},    Unit{"cm", 10},   Unit{"m", 1e3},
                                         Unit{"km", 1e6}};
inline constexpr std::array field_units{Unit{"T", 1},    Unit{"tesla", 1},    Unit{"mT", 1e-3},
                                        Unit{"kG", 0.1}, Unit{"gauss", 1e-4}, Unit{"G", 1e-4}};
inline constexpr std::array time_units{Unit{"ps", 1e-3}, Unit{"ns", 1},   Unit{"us", 1e3},
                                       Unit{"µs", 1e3},  Unit{"ms", 1e6}, Unit{"s", 1e9}};
inline constexpr std::array birks_units{Unit{"mm/MeV", 1}, Unit{"cm/MeV", 10}};

}  // namespace tercet::transport
