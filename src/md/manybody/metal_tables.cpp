#include <fmt/format.h>

#include "core/errors.hpp"
#include "md/forces/spline_fit.hpp"
#include "md/forces/vdw_forms.hpp"
#include "md/manybody/range.hpp"
#include "md/manybody/tables.hpp"

namespace tercet::md {
namespace {

using MetalParameters = decltype(MetalPair::parameters);

/// The forms that reach to the cutoff and beyond: V(r).
Dual1 pair_energy(MetalForm form, const MetalParameters& p, Dual1 r) {
  if (form == MetalForm::sutton_chen) return p[0] * pow(p[1] / r, p[2]);
  if (form == MetalForm::gupta) return 2 * p[0] * exp(p[2] * (1 - r / p[1]));
  return 0;
}

/// And their densities, before the weight.
Dual1 pair_density(MetalForm form, const MetalParameters& p, Dual1 r) {
  if (form == MetalForm::sutton_chen) return pow(p[1] / r, p[3]);
  if (form == MetalForm::gupta) return exp(2 * p[4] * (1 - r / p[1]));
  const Dual1 x = p[3] * (r - p[4]);
  return p[1] * pow(r, -p[2]) *
         x.through(std::erfc(-x.value) / 2, std::numbers::inv_sqrtpi * exp(-square(x.value)));
}

/// The weight of a pair's density at an atom of one of its types.
double density_weight(const Metal& metal, const MetalPair& pair, uint32_t type) {
  if (metal.form == MetalForm::gupta) return square(pair.parameters[3]);
  const auto like = std::ranges::find(metal.pairs, std::array{type, type}, &MetalPair::types);
  if (like == metal.pairs.end()) return 0;
  const MetalParameters& p = like->parameters;
  switch (metal.form) {
    case MetalForm::sutton_chen: return square(p[0] * p[4]);
    case MetalForm::finnis_sinclair: return square(p[4]);
    case MetalForm::extended_finnis_sinclair: return square(p[6]);
    default: return square(p[0]);
  }
}

EmbeddingForm embedding_form(const Metal& metal) {
  if (metal.form != MetalForm::table) return EmbeddingForm::root;
  return metal.by_root ? EmbeddingForm::table_by_root : EmbeddingForm::table;
}

/// The coefficients of the same polynomial in r - `origin`.
std::array<double, 5> shifted(std::array<double, 5> c, double origin) {
  for (std::size_t done = 0; done < 4; ++done) {
    for (std::size_t k = 4; k-- > done;) c[k] += origin * c[k + 1];
  }
  return c;
}

template <class Real>
class BandBuilder {
 public:
  BandBuilder(const Model& model, uint32_t band)
      : model_(model),
        metal_(model.many_body.metal),
        band_(band),
        range_(range_of(metal_, model.given_cutoff)),
        splines_(range_),
        kinds_(square(model.types.size())),
        embeddings_(model.types.size()) {}

  MetalBand<Real> build(Memory& memory) {
    add_embeddings(memory);
    const uint32_t types = count_of(model_.types);
    for (const MetalPair& pair : metal_.pairs) {
      const auto [a, b] = pair.types;
      const MetalKind<Real> kind = kind_of(pair);
      kinds_[b * types + a] = {kind.energy, kind.density_there, kind.density_here};
      kinds_[a * types + b] = kind;
    }
    return {.types = types,
            .range_squared = static_cast<Real>(square(range_)),
            .kinds = memory.upload(kinds_),
            .splines = splines_.view(memory),
            .polynomials = polynomials_.empty() ? nullptr : memory.upload(polynomials_),
            .form = embedding_form(metal_),
            .density_unit = unit_,
            .embeddings = memory.upload(embeddings_)};
  }

 private:
  void add_embeddings(Memory& memory) {
    for (const auto& [type, band, curve] : metal_.embeddings) {
      if (band != band_ || curve.values.empty()) continue;
      embeddings_[type].table = hermite_of(curve, memory.upload(knots_of(curve)));
      unit_ = std::pow(std::max(abs(curve.first), abs(curve.last)), metal_.by_root ? 2 : 1);
    }
  }

  MetalKind<Real> kind_of(const MetalPair& pair) {
    if (metal_.form == MetalForm::table) return tabulated(pair);
    const bool finite = metal_.form == MetalForm::finnis_sinclair ||
                        metal_.form == MetalForm::extended_finnis_sinclair;
    MetalKind<Real> kind = finite ? polynomial_kind(pair.parameters) : unending_kind(pair);
    kind.density_there = kind.density_here;
    kind.density_here.weight = static_cast<Real>(density_weight(metal_, pair, pair.types[0]));
    kind.density_there.weight = static_cast<Real>(density_weight(metal_, pair, pair.types[1]));
    return kind;
  }

  MetalKind<Real> tabulated(const MetalPair& pair) {
    const auto& [here, there] = pair.densities.at(band_);
    MetalKind<Real> kind{band_ == 0 ? fit(pair.energy, 1) : Radial<Real>{}, fit(here, unit_)};
    kind.density_there = pair.types[0] == pair.types[1] ? kind.density_here : fit(there, unit_);
    for (Radial<Real>* density : {&kind.density_here, &kind.density_there})
      density->least_squared = std::max(density->least_squared, kind.energy.least_squared);
    return kind;
  }

  Radial<Real> fit(const Curve& curve, double unit) {
    if (curve.values.empty()) return {};
    const auto knots = knots_of(curve);
    const Hermite table = hermite_of(curve, knots.data());
    Radial<Real> radial = fit(curve.last, [&](Dual1 r) { return table(r) / unit; });
    radial.least_squared = static_cast<Real>(square(std::max(curve.first, 0.)));
    return radial;
  }

  Radial<Real> fit(double end, const std::function<Dual1(Dual1)>& function) {
    end = std::min(end, range_);
    return {splines_.add(end, [&](double r) { return function(Dual1::variable(r)); }), 1,
            static_cast<Real>(square(end))};
  }

  MetalKind<Real> polynomial_kind(const MetalParameters& p) {
    if (metal_.form == MetalForm::finnis_sinclair) {
      return {add_polynomial(p[3], shifted({p[0], p[1], p[2]}, p[3])),
              add_polynomial(p[5], {1, p[5] > 0 ? p[6] / p[5] : 0})};
    }
    return {add_polynomial(p[5], shifted({p[0], p[1], p[2], p[3], p[4]}, p[5])),
            add_polynomial(p[7], {1, 0, square(p[8])})};
  }

  Radial<Real> add_polynomial(double end, const std::array<double, 5>& c) {
    polynomials_.push_back(
        {Real(end), {Real(c[0]), Real(c[1]), Real(c[2]), Real(c[3]), Real(c[4])}});
    return {static_cast<Real>(polynomials_.size()), 1,
            static_cast<Real>(square(std::clamp(end, 0., range_)))};
  }

  MetalKind<Real> unending_kind(const MetalPair& pair) {
    const auto energy = [&](Dual1 r) { return pair_energy(metal_.form, pair.parameters, r); };
    const auto density = [&](Dual1 r) { return pair_density(metal_.form, pair.parameters, r); };
    if (model_.boundary != Boundary::none && model_.boundary != Boundary::slab) {
      check_convergence(pair);
      add_tails(pair, integrals_beyond(range_, energy), integrals_beyond(range_, density));
    }
    return {fit(range_, energy), fit(range_, density)};
  }

  void check_convergence(const MetalPair& pair) const {
    const MetalParameters& p = pair.parameters;
    if (metal_.form == MetalForm::gupta) return;
    const double least = metal_.form == MetalForm::sutton_chen ? std::min(p[2], p[3]) : p[2];
    if (least > 3 || p[1] == 0) return;
    throw InputError(fmt::format(
        "the metal pair {} {} has a power of {:g}, expected more than 3, or its tail is infinite",
        model_.types[pair.types[0]], model_.types[pair.types[1]], least));
  }

  void add_tails(const MetalPair& pair, Contribution energy, Contribution density) {
    for (std::size_t side = 0; side < (pair.types[0] == pair.types[1] ? 1U : 2U); ++side) {
      const uint32_t type = pair.types.at(side);
      const double others = 4 * pi * model_.atoms_of_type[pair.types.at(1 - side)];
      const double weight = others * density_weight(metal_, pair, type);
      EmbeddingKind& kind = embeddings_[type];
      kind.pair_tail =
          kind.pair_tail + Contribution{others / 2 * energy.energy, others / 2 * energy.virial};
      kind.density_tail =
          kind.density_tail + Contribution{weight * density.energy, weight * density.virial};
    }
  }

  const Model& model_;
  const Metal& metal_;
  uint32_t band_;
  double range_;
  double unit_ = 1;
  SplineFit<Real> splines_;
  std::vector<Parabolic<Real>> polynomials_;
  std::vector<MetalKind<Real>> kinds_;
  std::vector<EmbeddingKind> embeddings_;
};

}  // namespace

template <class Real>
std::vector<MetalBand<Real>> metal_bands(const Model& model, Memory& memory) {
  const Metal& metal = model.many_body.metal;
  if (metal.pairs.empty()) return {};
  const bool two = std::ranges::any_of(metal.embeddings, [](const auto& e) { return e.band > 0; });
  std::vector<MetalBand<Real>> bands{BandBuilder<Real>(model, 0).build(memory)};
  if (two) bands.push_back(BandBuilder<Real>(model, 1).build(memory));
  return bands;
}

template std::vector<MetalBand<float>> metal_bands(const Model&, Memory&);
template std::vector<MetalBand<double>> metal_bands(const Model&, Memory&);

}  // namespace tercet::md
