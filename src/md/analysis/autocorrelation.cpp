#include "md/analysis/autocorrelation.hpp"

#include "md/block.hpp"

namespace tercet::md {

double Correlation::integral(std::size_t type) const {
  double sum = 0;
  for (std::size_t point = 1; point < points(); ++point)
    sum += (lag(point) - lag(point - 1)) * (value(point, type) + value(point - 1, type)) / 2;
  return sum;
}

void Correlation::add(const Correlation& other) {
  types = other.types;
  origins += other.origins;
  origin_time = other.origin_time;
  rows.resize(other.rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] += other.rows[k];
}

void Correlation::append_to(std::vector<double>& flat) const {
  flat.insert(flat.end(),
              {static_cast<double>(origins), origin_time, static_cast<double>(rows.size())});
  flat.insert(flat.end(), rows.begin(), rows.end());
}

Correlation Correlation::taken_from(std::span<const double>& flat, std::size_t types) {
  const auto rows = flat.subspan(3, static_cast<std::size_t>(flat[2]));
  Correlation taken{types, static_cast<uint64_t>(flat[0]), flat[1], {rows.begin(), rows.end()}};
  flat = flat.subspan(3 + rows.size());
  return taken;
}

Autocorrelator::Autocorrelator(const ForceField& field, const comm::Group& ranks, uint64_t length)
    : ranks_(ranks),
      atoms_(atom_count(field)),
      block_(block_of(field, ranks)),
      kinds_(kinds_of(field, block_)),
      types_(field.types.size()),
      length_(length) {}

std::optional<Correlation> Autocorrelator::add(const Frame& frame, bool is_origin) {
  if (is_origin) open_.push_back({{types_, 1, frame.time, {}}, frame.velocities});
  if (open_.empty()) return std::nullopt;
  std::vector<double> sums(open_.size() * types_);
  for (std::size_t origin = 0; origin < open_.size(); ++origin) {
    const std::vector<Vec3d>& then = open_[origin].velocities;
    for (std::size_t atom = 0; atom < kinds_.size(); ++atom) {
      if (kinds_[atom].frozen) continue;
      sums[origin * types_ + kinds_[atom].type] += dot(then[atom], frame.velocities[atom]);
    }
  }
  ranks_.reduce(std::span(sums));
  for (std::size_t origin = 0; origin < open_.size(); ++origin) {
    Correlation& profile = open_[origin].profile;
    const auto own = std::span(sums).subspan(origin * types_, types_);
    profile.rows.push_back(frame.time - profile.origin_time);
    profile.rows.insert(profile.rows.end(), own.begin(), own.end());
  }
  if (open_.front().profile.points() <= length_) return std::nullopt;
  Correlation whole = std::move(open_.front().profile);
  open_.pop_front();
  return whole;
}

void Autocorrelator::save(CheckpointWriter& writer) const {
  std::vector<double> flat;
  for (const Origin& origin : open_) origin.profile.append_to(flat);
  writer.array("vaf_open_profiles", flat);
  writer.shared_array<double>("vaf_velocities", 3 * atoms_ * open_.size(), [&](const auto& put) {
    for (std::size_t origin = 0; origin < open_.size(); ++origin) {
      const auto* values = reinterpret_cast<const double*>(open_[origin].velocities.data());
      put(place_of(origin), std::span(values, 3 * block_.count));
    }
  });
}

void Autocorrelator::restore(const CheckpointReader& reader) {
  const std::vector<double> profiles = reader.array<double>("vaf_open_profiles");
  for (std::span flat(profiles); !flat.empty();) {
    std::vector<Vec3d> velocities(block_.count);
    reader.read("vaf_velocities", place_of(open_.size()),
                std::span(reinterpret_cast<double*>(velocities.data()), 3 * block_.count));
    open_.push_back({Correlation::taken_from(flat, types_), std::move(velocities)});
  }
}

}  // namespace tercet::md
