#include "transport/support.hpp"

#include <G4LogicalVolumeStore.hh>
#include <algorithm>

#include "core/io/installation.hpp"

namespace tercet::transport {

std::filesystem::path data_file(const std::string& name) {
  return installation_root() / "share/tercet" / name;
}

std::vector<Draw> OnEachDevice::draw(const Model& model, const Request& request,
                                     std::size_t count) const {
#if TERCET_HAS_CUDA
  if (device().gpu) return draw_on_gpu(model.physics, request, count);
#endif
  HostMemory memory;
  const Tables tables = model.physics.tables(memory);
  std::vector<Draw> draws(count);
  for (std::size_t i = 0; i < count; ++i) draws[i] = draw_one(tables, request, i);
  return draws;
}

Medium medium_of(const Model& model, const std::string& volume) {
  HostMemory memory;
  const Volume* ours = model.geometry.navigator(memory).volumes;
  const G4LogicalVolume* theirs = G4LogicalVolumeStore::GetInstance()->GetVolume(volume);
  while (model.labels[ours->label].name != volume) ++ours;
  return {ours->couple, theirs->GetMaterialCutsCouple()};
}

std::vector<double> column(const std::vector<Draw>& draws, std::size_t which) {
  std::vector<double> values(draws.size());
  std::ranges::transform(draws, values.begin(), [&](const Draw& draw) { return draw[which]; });
  return values;
}

testing::AssertionResult plausible_chi_square(double sum, std::size_t terms) {
  // Wilson and Hilferty's cube-root approximation, at 4.75 sigma.
  const double spread = 2 / (9 * static_cast<double>(terms));
  const double limit =
      static_cast<double>(terms) * std::pow(1 - spread + 4.75 * std::sqrt(spread), 3);
  if (sum <= limit) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "chi-square " << sum << " for " << terms << " terms, over " << limit;
}

testing::AssertionResult same_distribution(std::vector<double> ours, std::vector<double> theirs,
                                           double resolution) {
  if (ours.size() != theirs.size() ||
      !std::ranges::all_of(ours, [](double x) { return std::isfinite(x); })) {
    return testing::AssertionFailure() << "samples are missing or not finite";
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  std::vector<double> pooled(2 * ours.size());
  std::ranges::merge(ours, theirs, pooled.begin());

  std::vector<double> shares{3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.97, 0.99, 0.997, 0.999, 0.9997};
  for (int i = 1; i < 12; ++i) shares.push_back(i / 12.0);
  std::ranges::sort(shares);
  std::vector<double> edges;
  for (const double share : shares) {
    const double value =
        pooled[static_cast<std::size_t>(share * static_cast<double>(pooled.size()))];
    if (edges.empty() || value > edges.back()) edges.push_back(value + resolution);
  }
  edges.push_back(infinity);

  double sum = 0;
  double low = -infinity;
  for (const double high : edges) {
    const auto count = [&](const std::vector<double>& sample) {
      return static_cast<double>(std::ranges::upper_bound(sample, high) -
                                 std::ranges::upper_bound(sample, low));
    };
    sum += square(count(ours) - count(theirs)) / std::max(count(ours) + count(theirs), 1.0);
    low = high;
  }
  return plausible_chi_square(sum, edges.size() - 1)
         << "; medians " << ours[ours.size() / 2] << " and " << theirs[theirs.size() / 2];
}

}  // namespace tercet::transport
