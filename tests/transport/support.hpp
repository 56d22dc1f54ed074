#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "devices.hpp"
#include "transport/draw.hpp"
#include "transport/geant4/load.hpp"
#include "transport/run.hpp"

class G4MaterialCutsCouple;

namespace tercet::transport {

/// Draws from a sampler in each setting.
inline constexpr std::size_t samples = 200'000;

std::filesystem::path data_file(const std::string& name);

/// Tests of this kind run once on the CPU, and once on the GPU if there is one.
class OnEachDevice : public DeviceTest {
 protected:
  [[nodiscard]] std::vector<Draw> draw(const Model& model, const Request& request,
                                       std::size_t count) const;
};

/// The couple of a logical volume, here and in Geant4.
struct Medium {
  uint32_t couple;
  const G4MaterialCutsCouple* theirs;
};
Medium medium_of(const Model& model, const std::string& volume);

std::vector<double> column(const std::vector<Draw>& draws, std::size_t which);

/// A two-sample chi-square test, on bins of equal content and on both tails down to 3 in 10,000.
/// It fails by chance once in a million. Values within `resolution` of each other count as equal.
testing::AssertionResult same_distribution(std::vector<double> ours, std::vector<double> theirs,
                                           double resolution = 0);

/// Whether a sum of `terms` squared normal deviates is under its one-in-a-million quantile.
testing::AssertionResult plausible_chi_square(double sum, std::size_t terms);

}  // namespace tercet::transport
