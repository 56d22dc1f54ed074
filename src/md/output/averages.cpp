#include "md/output/averages.hpp"

namespace tercet::md::output {

Averages::Averages(const Record& origin)
    : first_step_(origin.step),
      last_step_(origin.step),
      first_time_(origin.time),
      last_time_(origin.time),
      means_(origin.values.size()),
      squares_(means_),
      time_products_(means_) {}

Averages::Averages(const std::vector<double>& flat)
    : first_step_(static_cast<uint64_t>(flat.at(0))),
      last_step_(static_cast<uint64_t>(flat.at(1))),
      first_time_(flat.at(2)),
      last_time_(flat.at(3)),
      samples_(static_cast<uint64_t>(flat.at(4))),
      mean_time_(flat.at(5)),
      time_squares_(flat.at(6)) {
  for (std::size_t at = 7; at + 2 < flat.size(); at += 3) {
    means_.push_back(flat[at]);
    squares_.push_back(flat[at + 1]);
    time_products_.push_back(flat[at + 2]);
  }
}

std::vector<double> Averages::flattened() const {
  const auto real = [](uint64_t count) { return static_cast<double>(count); };
  std::vector flat{real(first_step_), real(last_step_), first_time_,  last_time_,
                   real(samples_),    mean_time_,       time_squares_};
  for (std::size_t i = 0; i < means_.size(); ++i)
    flat.insert(flat.end(), {means_[i], squares_[i], time_products_[i]});
  return flat;
}

// West's update, Commun. ACM 22 (1979) 532, which keeps small fluctuations of large values.
void Averages::add(const Record& record) {
  const auto weight = static_cast<double>(record.step - last_step_);
  last_step_ = record.step;
  last_time_ = record.time;
  ++samples_;
  const double share = weight / static_cast<double>(steps());
  const double spread = weight * (1 - share);
  const double time_deviation = record.time - mean_time_;
  mean_time_ += share * time_deviation;
  time_squares_ += spread * square(time_deviation);
  for (std::size_t i = 0; i < means_.size(); ++i) {
    const double deviation = record.values[i] - means_[i];
    means_[i] += share * deviation;
    squares_[i] += spread * square(deviation);
    time_products_[i] += spread * deviation * time_deviation;
  }
}

std::vector<double> Averages::fluctuations() const {
  std::vector<double> fluctuations = squares_;
  for (double& value : fluctuations) value = sqrt(value / static_cast<double>(steps()));
  return fluctuations;
}

double Averages::slope(std::size_t column) const {
  return samples_ > 1 ? time_products_[column] / time_squares_ : 0;
}

double Averages::diffusion_coefficient(std::size_t type) const {
  const std::size_t i = column::displacements + type;
  const double rate = samples_ > 1 ? slope(i) : means_[i] / duration();
  // MSD = 6 D t, and 1 Å²/ps = 10e-9 m²/s.
  return greater(0.0, 10 * rate / 6);
}

void Track::add(Record record, uint64_t averages_from) {
  last = std::move(record);
  if (averages) averages->add(last);
  if (!averages && last.step >= averages_from) averages.emplace(last);
}

void RollingAverages::add(const Record& record) {
  records_.push_back(record);
  while (records_.size() > 1 && record.step - records_[1].step >= window_) records_.pop_front();
}

std::vector<double> RollingAverages::means() const {
  const uint64_t end = records_.back().step;
  const uint64_t span = lesser(window_, end - records_.front().step);
  std::vector<double> means(records_.back().values.size());
  for (std::size_t n = 1; n < records_.size(); ++n) {
    const uint64_t steps = records_[n].step - greater(records_[n - 1].step, end - span);
    const double share = static_cast<double>(steps) / static_cast<double>(span);
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += share * records_[n].values[i];
  }
  return means;
}

}  // namespace tercet::md::output
