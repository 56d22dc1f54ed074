#include "md/forces/pair_tables.hpp"

#include <algorithm>
#include <optional>

#include "md/forces/coulomb_fit.hpp"
#include "md/forces/vdw_forms.hpp"

namespace tercet::md {
namespace {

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
      if (abs(prefactor) > largest_spline_value) return std::nullopt;
      return Analytic{.born = {prefactor, p[1], p[3], p[4]}};
    }
    default: return std::nullopt;
  }
}

}  // namespace

template <class Real>
PairTables<Real>::PairTables(const Model& model)
    : splines_(model.settings.interactions.vdw_cutoff) {
  const Interactions& interactions = model.settings.interactions;
  const auto types = forms_.types = static_cast<uint32_t>(model.types.size());
  forms_.vdw_cutoff_squared = static_cast<Real>(square(interactions.vdw_cutoff));
  forms_.coulomb = fit_coulomb<Real>(interactions);
  forms_.coulomb_kernel = kernel_for(forms_.coulomb);

  any_.resize(std::size_t{types} * types);
  for (const Vdw& vdw : model.vdw) {
    const auto [a, b] = vdw.types;
    any_[a * types + b] = any_[b * types + a] = coefficients_of(vdw, interactions);
  }
  for (const AnyVdw<Real>& any : any_) {
    twelve_six_.push_back(any.twelve_six);
    born_.push_back(any.born);
  }
  const bool plain = splines_.empty() && !interactions.vdw_force_shift;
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
    any.table = splines_.add(range, [&](double r) { return vdw_energy(vdw, cutoff, r); });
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
PairForms<Real> PairTables<Real>::view(Memory& memory) const {
  PairForms<Real> forms = forms_;
  forms.twelve_six = memory.share(twelve_six_);
  forms.born = memory.share(born_);
  forms.any = memory.share(any_);
  forms.splines = splines_.view(memory);
  return forms;
}

template class PairTables<float>;
template class PairTables<double>;

}  // namespace tercet::md
