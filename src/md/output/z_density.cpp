#include "md/output/z_density.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/text.hpp"
#include "md/dlpoly/fortran_format.hpp"

namespace tercet::md::output {
namespace {

/// As in DL_POLY, the number of slices comes from the cutoff and not from the cell.
std::size_t slice_count(const dlpoly::Job& job) {
  constexpr double most = 1e6;
  const double count = job.settings.interactions.cutoff / job.schedule.zdensity->bin_size;
  return static_cast<std::size_t>(std::lround(clamped(count, 1.0, most)));
}

}  // namespace

ZDensity::ZDensity(const dlpoly::Job& job)
    : job_(job), bins_(slice_count(job)), counts_(bins_ * job.system.field.types.size()) {}

void ZDensity::add(const Frame& frame) {
  const double height = abs(frame.cell.x.z) + abs(frame.cell.y.z) + abs(frame.cell.z.z);
  const auto bins = static_cast<double>(bins_);
  for_each_atom(job_.system.field, [&](uint32_t atom, const Site& site) {
    const uint32_t own = atom - frame.first_atom;
    if (own >= frame.positions.size()) return;
    const double place = clamped((frame.positions[own].z / height + 0.5) * bins, 0.0, bins - 1);
    ++counts_[site.type * bins_ + static_cast<std::size_t>(place)];
  });
  ++frames_;
  height_sum_ += height;
  volume_sum_ += abs(determinant(frame.cell));
}

void ZDensity::gather() {
  job_.ranks.reduce(std::span(counts_));
  if (!job_.ranks.first()) std::ranges::fill(counts_, 0);
}

std::vector<double> ZDensity::flattened() {
  gather();
  std::vector flat{static_cast<double>(frames_), height_sum_, volume_sum_};
  flat.insert(flat.end(), counts_.begin(), counts_.end());
  return flat;
}

void ZDensity::restore(const std::vector<double>& flat) {
  if (flat.size() != 3 + counts_.size()) return;
  frames_ = static_cast<uint64_t>(flat[0]);
  height_sum_ = flat[1];
  volume_sum_ = flat[2];
  if (job_.ranks.first()) counts_.assign(flat.begin() + 3, flat.end());
}

std::string ZDensity::text() const {
  const auto& types = job_.system.field.types;
  const auto bins = static_cast<double>(bins_);
  const double height = height_sum_ / static_cast<double>(frames_);
  std::string text;
  dlpoly::append_a(text, printable(job_.config_title), 72);
  text += fmt::format("\n{:10}{:10}\n", types.size(), bins_);
  for (std::size_t type = 0; type < types.size(); ++type) {
    dlpoly::append_a(text, types[type], 8);
    text += '\n';
    for (std::size_t bin = 0; bin < bins_; ++bin) {
      const auto count = static_cast<double>(counts_[type * bins_ + bin]);
      dlpoly::append_e(text, ((static_cast<double>(bin) + 0.5) / bins - 0.5) * height, 14, 6);
      dlpoly::append_e(text, count * bins / volume_sum_, 14, 6);
      text += '\n';
    }
  }
  return text;
}

}  // namespace tercet::md::output
