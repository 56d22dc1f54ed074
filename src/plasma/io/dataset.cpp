#include "plasma/io/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "plasma/io/findings.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/neoclassical.hpp"
#include "plasma/io/netcdf.hpp"
#include "plasma/io/power.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/summary.hpp"
#include "plasma/io/variables.hpp"

namespace tercet::plasma::io {
namespace {

using Label = NetcdfFile::Label;
using Names = std::vector<std::string>;
using Values = std::vector<double>;

constexpr const char* normalisation =
    "n_ref and T_ref are the ions' at r = a/2, and B0 is the vacuum field at the major radius R0. "
    "v_ti = sqrt(T_ref/m_i), with no factor sqrt(2), and rho_i = v_ti m_i/(e B0). "
    "k_theta = n q/r at r = a/2. Budgets are over the whole torus.";
constexpr const char* sign_conventions =
    "(R, Z, zeta) and (r, theta, zeta) are right-handed. theta is the straight-field-line angle, "
    "rising from the outer midplane. B = F grad zeta + grad zeta x grad psi, with F > 0 and "
    "dpsi/dr > 0. Modes vary as exp(i n (zeta - q theta) - i omega t), and omega > 0 is the ion "
    "diamagnetic direction. Fluxes and the radial field, -d<phi>/dr, are positive outwards.";

template <class Member>
Label label_of(const Quantity<Member>& quantity) {
  return {quantity.name, quantity.units, quantity.long_name};
}

void append(Values& values, const Values& more) {
  values.insert(values.end(), more.begin(), more.end());
}

/// The times of all simulations together. They differ if a resumed run has another timetable.
class TimeAxis {
 public:
  template <class TimesOf>
  TimeAxis(const Outcome& outcome, TimesOf times_of) {
    for (const History& history : outcome.histories) append(times_, std::invoke(times_of, history));
    std::ranges::sort(times_);
    const auto repeats =
        std::ranges::unique(times_, [](double a, double b) { return b <= a * (1 + round_off); });
    times_.erase(repeats.begin(), repeats.end());
  }

  [[nodiscard]] const Values& times() const { return times_; }

  /// Appends what one simulation has for `time`, after NaN for any moments that it has skipped.
  void place(Values& values, double time, std::span<const double> more) const {
    const auto moment = std::ranges::upper_bound(times_, time) - times_.begin() - 1;
    values.resize(static_cast<std::size_t>(moment) * more.size(), missing);
    values.insert(values.end(), more.begin(), more.end());
  }
  void place(Values& values, double time, double more) const { place(values, time, {&more, 1}); }

 private:
  static constexpr double round_off = 1e-12;
  Values times_;
};

Values sample_times(const History& history) {
  Values times;
  for (const Sample& sample : history.samples) times.push_back(sample.time);
  return times;
}

struct Writer {
  NetcdfFile& file;
  const Plan& plan;
  const Outcome& outcome;
  bool is_linear = plan.given.run == Run::linear;
  const History& first = *std::ranges::find_if(
      outcome.histories, [](const History& one) { return !one.samples.empty(); });
  TimeAxis sampled{outcome, sample_times}, drawn{outcome, &History::plane_times};

  /// `values_of(task, history)` gives one simulation's values. NaN stands for those still to come.
  template <class ValuesOf>
  void by_simulation(const Label& label, Names dimensions, ValuesOf values_of) {
    const std::size_t size = file.size_of(dimensions);
    Values values;
    for (std::size_t i = 0; i < plan.tasks.size(); ++i) {
      append(values, values_of(plan.tasks[i], outcome.histories[i]));
      values.resize((i + 1) * size, missing);
    }
    if (is_linear) dimensions.insert(dimensions.begin(), "n");
    file.variable(label, dimensions, values);
  }

  template <class ValueOf>
  void by_sample(const Label& label, const Names& dimensions, ValueOf value_of) {
    by_simulation(label, dimensions, [&](const Task&, const History& history) {
      Values values;
      for (const Sample& sample : history.samples)
        sampled.place(values, sample.time, std::invoke(value_of, sample));
      return values;
    });
  }

  void axes() {
    file.dimension({"time", time_units, "time"}, sampled.times());
    file.dimension({"r", "a", "minor radius"}, first.axes.r);
    file.dimension({"k_r", "1/rho_i", "radial wavenumber"}, first.axes.k_r);
    const auto& modes = is_linear ? plan.given.domain.modes : first.axes.n;
    file.dimension({"n", "1", "toroidal mode number"},
                   std::vector<std::int32_t>(modes.begin(), modes.end()));
    Values k_theta;
    for (const std::uint32_t n : modes) k_theta.push_back(Scales(plan.given).k_theta(n));
    file.coordinate({"k_theta_rho", "1", "k_theta rho_i at r = a/2"}, {"n"}, k_theta);
    file.coordinate({"area", "a^2", "dV/dr"}, {"r"}, first.axes.area);
    if (!plan.given.units) return;
    si_coordinate({"time_s", "s", "time"}, "time", time_units, sampled.times());
    si_coordinate({"r_m", "m", "minor radius"}, "r", "a", first.axes.r);
  }

  void si_coordinate(const Label& label, const char* dimension, const char* unit, Values values) {
    const double size = conversion_of(plan.given, unit)->size;
    for (double& value : values) value *= size;
    file.coordinate(label, {dimension}, values);
  }

  void window_rate(const Label& label, Average Mode::* rate) {
    by_simulation(label, is_linear ? Names{} : Names{"n"},
                  [&](const Task&, const History& history) {
                    Values values;
                    if (!history.findings) return values;
                    for (const Mode& mode : history.findings->modes)
                      values.push_back((mode.*rate).mean);
                    return values;
                  });
  }

  /// A linear simulation gives only its own mode.
  void toroidal_spectrum(const ArrayQuantity& quantity) {
    if (!is_linear) {
      by_sample(label_of(quantity), {"time", "n"}, quantity.member);
      return;
    }
    by_simulation(label_of(quantity), {"time"}, [&](const Task& task, const History& history) {
      const std::size_t place = place_of_mode(task.given, history.axes);
      Values values;
      for (const Sample& sample : history.samples)
        sampled.place(values, sample.time, (sample.*quantity.member).at(place));
      return values;
    });
  }

  void samples() {
    for (const auto& quantity : toroidal_spectra) toroidal_spectrum(quantity);
    by_sample(label_of(radial_spectrum), {"time", "k_r"}, radial_spectrum.member);
    for (const auto& quantity : radial_profiles) {
      if (quantity.is_in(plan.given)) by_sample(label_of(quantity), {"time", "r"}, quantity.member);
    }
    for (const auto& quantity : traces) {
      if (quantity.is_in(plan.given)) by_sample(label_of(quantity), {"time"}, quantity.member);
    }
    by_sample({"steps", "1", "time steps taken"}, {"time"},
              [](const Sample& sample) { return static_cast<double>(sample.steps); });
  }

  void transport() {
    const Axes& axes = first.axes;
    by_sample({"surface_power", heating_units, "power that the ions' heat flux carries outwards"},
              {"time", "r"}, [&](const Sample& sample) {
                Values powers(axes.r.size());
                for (std::size_t i = 0; i < powers.size(); ++i)
                  powers[i] = power_through(axes, sample, i);
                return powers;
              });
    if (plan.given.run != Run::neoclassical) return;
    by_sample({"K2", "1", "chi epsilon^1.5/(2 q^2 rho_i^2 nu_i), with local values"}, {"time", "r"},
              [&](const Sample& sample) { return heat_coefficients(plan.given, axes, sample); });
  }

  void budgets() {
    for (const auto& term : budget_terms) {
      by_sample(label_of(term), {"time"},
                [&](const Sample& sample) { return sample.budget.*term.member; });
    }
    for (const auto& account : gain_accounts) {
      for (const auto& term : gain_terms) {
        const Label label{fmt::format("{}_{}", account.name, term.name), account.units,
                          fmt::format("{} {}", account.long_name, term.long_name)};
        by_sample(label, {"time"},
                  [&](const Sample& sample) { return sample.budget.*account.member.*term.member; });
      }
    }
  }

  void planes() {
    if (drawn.times().empty()) return;
    file.dimension({"plane_time", time_units, "time"}, drawn.times());
    file.dimension({"angle", "rad", "straight-field-line poloidal angle"}, first.axes.angle);
    file.coordinate({"R", "R0", "major radius"}, {"r", "angle"}, first.axes.major_radius);
    file.coordinate({"Z", "R0", "height"}, {"r", "angle"}, first.axes.height);
    by_simulation({"potential", "T_ref/e", "electrostatic potential at zeta = 0"},
                  {"plane_time", "r", "angle"}, [&](const Task&, const History& history) {
                    const std::size_t area = first.axes.height.size();
                    Values values;
                    for (std::size_t n = 0; n < history.plane_times.size(); ++n)
                      drawn.place(values, history.plane_times[n],
                                  std::span(history.planes).subspan(n * area, area));
                    return values;
                  });
  }
};

}  // namespace

void describe_case(NetcdfFile& file, std::string_view what, const Case& given, Status status) {
  file.attribute("title", fmt::format("Gyrokinetic {} {}", name_of(given.run), what));
  file.attribute("version", "tercet " TERCET_VERSION);
  file.attribute("status", name_of(status));
  file.attribute("normalisation", normalisation);
  file.attribute("sign_conventions", sign_conventions);
  file.attribute("inputs", echo_of(given).dump(-1, ' ', false, Json::error_handler_t::replace));
}

void write_dataset(const std::filesystem::path& file, const Plan& plan, const Outcome& outcome) {
  NetcdfFile dataset(file);
  describe_case(dataset, "run", plan.given, outcome.status);
  if (plan.given.units) dataset.add_si(plan.given);

  Writer writer{dataset, plan, outcome};
  writer.axes();
  writer.window_rate({"growth_rate", rate_units, "growth rate over time.window"},
                     &Mode::growth_rate);
  writer.window_rate({"frequency", rate_units, "frequency over time.window"}, &Mode::frequency);
  writer.samples();
  if (measures_transport(plan.given.run)) writer.transport();
  writer.budgets();
  writer.planes();
  dataset.flush();
}

}  // namespace tercet::plasma::io
