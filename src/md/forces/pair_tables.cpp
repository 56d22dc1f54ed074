#include "md/forces/pair_tables.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "md/forces/coulomb_fit.hpp"
#include "md/forces/vdw_forms.hpp"

namespace tercet::md {
namespace {

/// Splines reach down to this share of the cutoff, and keep their first value below it.
constexpr double least_share = 1. / 1024;
/// Keeps the wall of a potential finite in FP32. A force this large is an error anyway.
constexpr double largest_value = 1e30;

struct Analytic {
  Born<double> born{};
  TwelveSix<double> twelve_six{};
};

std::optional<Analytic> analytic_form(const Vdw& vdw) {
  const Parameters& p = vdw.parameters;
  const double sixth = std::pow(p[1], 6);
  switch (vdw.form) {
    case VdwForm::twelve_six: return Analytic{.twelve_six = {p[0], p[1]}};
    case VdwForm::lennard_jones:
      return Analytic{.twelve_six = {4 * p[0] * sixth * sixth, 4 * p[0] * sixth}};
    case VdwForm::cohesive_lennard_jones:
      return Analytic{.twelve_six = {4 * p[0] * sixth * sixth, 4 * p[0] * p[2] * sixth}};
    case VdwForm::buckingham:
      return Analytic{.born = p[1] > 0 ? Born<double>{p[0], 1 / p[1], p[2], 0}
                                       : Born<double>{0, 0, p[2], 0}};
    case VdwForm::born_huggins_meyer: {
      const double prefactor = p[0] * exp(p[1] * p[2]);
      if (abs(prefactor) > largest_value) return std::nullopt;
      return Analytic{.born = {prefactor, p[1], p[3], p[4]}};
    }
    default: return std::nullopt;
  }
}

/// The coefficients of the cubic through four points, by divided differences.
template <class Real>
std::array<Real, 4> cubic_through(const std::array<double, 4>& t, std::array<double, 4> y) {
  for (double& value : y)
    value = std::isnan(value) ? largest_value : std::clamp(value, -largest_value, largest_value);
  for (std::size_t order = 1; order < 4; ++order) {
    for (std::size_t k = 3; k >= order; --k) y[k] = (y[k] - y[k - 1]) / (t[k] - t[k - order]);
  }
  for (std::size_t node = 3; node-- > 0;) {
    for (std::size_t k = node; k < 3; ++k) y[k] -= t[node] * y[k + 1];
  }
  return {Real(y[0]), Real(y[1]), Real(y[2]), Real(y[3])};
}

}  // namespace

template <class Real>
PairTables<Real>::PairTables(const Model& model) {
  const Interactions& interactions = model.settings.interactions;
  const auto types = forms_.types = static_cast<uint32_t>(model.types.size());
  forms_.vdw_cutoff_squared = static_cast<Real>(square(interactions.vdw_cutoff));
  forms_.coulomb = fit_coulomb<Real>(interactions);
  forms_.coulomb_kernel = kernel_for(forms_.coulomb);
  const auto interval_of = [](double r) {
    return Splines<Real>::bits_of(static_cast<Real>(r * r)) >> Splines<Real>::shift;
  };
  forms_.splines.first = interval_of(least_share * interactions.vdw_cutoff);
  forms_.splines.count =
      static_cast<uint32_t>(interval_of(interactions.vdw_cutoff) - forms_.splines.first + 1);

  any_.resize(std::size_t{types} * types);
  for (const Vdw& vdw : model.vdw) {
    const auto [a, b] = vdw.types;
    any_[a * types + b] = any_[b * types + a] = coefficients_of(vdw, interactions);
  }
  for (const AnyVdw<Real>& any : any_) {
    twelve_six_.push_back(any.twelve_six);
    born_.push_back(any.born);
  }
  const bool plain = intervals_.empty() && !interactions.vdw_force_shift;
  if (plain && std::ranges::all_of(
                   born_, [](const auto& c) { return c.a == 0 && c.c6 == 0 && c.c8 == 0; })) {
    forms_.vdw_kernel = VdwKernel::twelve_six;
  } else if (plain && std::ranges::all_of(twelve_six_,
                                          [](const auto& c) { return c.c12 == 0 && c.c6 == 0; })) {
    forms_.vdw_kernel = VdwKernel::born;
  } else {
    forms_.vdw_kernel = VdwKernel::any;
  }
}

template <class Real>
AnyVdw<Real> PairTables<Real>::coefficients_of(const Vdw& vdw, const Interactions& interactions) {
  const double cutoff = interactions.vdw_cutoff;
  const double range = vdw_range(vdw, cutoff);
  AnyVdw<Real> any{};
  any.range_squared = static_cast<Real>(range * range);
  if (const auto analytic = analytic_form(vdw)) {
    const auto [a, b, c6, c8] = analytic->born;
    any.born = {Real(a), Real(b), Real(c6), Real(c8)};
    any.twelve_six = {Real(analytic->twelve_six.c12), Real(analytic->twelve_six.c6)};
  } else {
    add_spline(vdw, cutoff);
    const std::size_t tables = intervals_.size() / forms_.splines.count;
    any.table = static_cast<Real>(tables);
  }
  // A form that ends by itself needs no shift.
  if (interactions.vdw_force_shift && range == cutoff) {
    const Dual1 edge = vdw_energy(vdw, cutoff, std::nextafter(cutoff, 0.));
    any.linear = static_cast<Real>(-edge.slope[0]);
    any.constant = static_cast<Real>(cutoff * edge.slope[0] - edge.value);
  }
  return any;
}

template <class Real>
void PairTables<Real>::add_spline(const Vdw& vdw, double cutoff) {
  const double end = square(vdw_range(vdw, cutoff));
  const auto start_of = [&](uint32_t interval) -> double {
    return std::bit_cast<Real>((forms_.splines.first + interval) << Splines<Real>::shift);
  };
  for (uint32_t interval = 0; interval < forms_.splines.count; ++interval) {
    const double start = start_of(interval);
    const double width = start_of(interval + 1) - start;
    // Chebyshev's nodes, in the part of the interval where the form holds.
    const double used = std::min((end - start) / width, 1.);
    if (used < 1e-6) {
      intervals_.emplace_back();
      continue;
    }
    std::array nodes{0.03806023374, 0.30865828382, 0.69134171618, 0.96193976626};
    std::array<double, 4> energy{};
    std::array<double, 4> force{};
    for (std::size_t k = 0; k < 4; ++k) {
      nodes[k] *= used;
      const double r = sqrt(start + nodes[k] * width);
      const Dual1 u = vdw_energy(vdw, cutoff, r);
      energy[k] = u.value;
      force[k] = -u.slope[0] / r;
    }
    intervals_.push_back({cubic_through<Real>(nodes, force), cubic_through<Real>(nodes, energy)});
  }
}

template <class Real>
PairForms<Real> PairTables<Real>::view(Memory& memory) const {
  PairForms<Real> forms = forms_;
  forms.twelve_six = memory.share(twelve_six_);
  forms.born = memory.share(born_);
  forms.any = memory.share(any_);
  forms.splines.intervals = memory.share(intervals_);
  return forms;
}

template class PairTables<float>;
template class PairTables<double>;

}  // namespace tercet::md
