#include "md/manybody/tables.hpp"

#include "md/manybody/range.hpp"

namespace tercet::md {
namespace {

template <class Real>
TersoffAtomKind<Real> atom_kind(TersoffForm form, const TersoffType& type) {
  const auto& p = type.bond_order;
  if (form == TersoffForm::kumagai) {
    const auto power = static_cast<int>(std::lround(p[9]));
    return {1,          Real(p[0]), Real(p[1]), Real(p[2]), Real(p[3]), Real(p[4]),
            Real(p[5]), Real(p[6]), Real(p[7]), Real(p[8]), power};
  }
  return {.beta = Real(p[0]),
          .eta = Real(p[1]),
          .delta = Real(1 / (2 * p[1])),
          .c1 = 1,
          .c2 = Real(square(p[2] / p[3])),
          .c3 = Real(square(p[3])),
          .h = Real(p[4]),
          .alpha = Real(cube(p[5])),
          .power = 3};
}

template <class Real>
TersoffBondKind<Real> bond_kind(const TersoffType& a, const TersoffType& b) {
  const auto geometric = [&](double TersoffType::* p) { return Real(sqrt(a.*p * b.*p)); };
  const auto arithmetic = [&](double TersoffType::* p) { return Real((a.*p + b.*p) / 2); };
  return {.inner = geometric(&TersoffType::inner),
          .outer = geometric(&TersoffType::outer),
          .chi = 1,
          .omega = 1,
          .repulsion = geometric(&TersoffType::repulsion),
          .repulsion_decay = arithmetic(&TersoffType::repulsion_decay),
          .attraction = geometric(&TersoffType::attraction),
          .attraction_decay = arithmetic(&TersoffType::attraction_decay)};
}

template <class Kind>
StarKinds<Kind> laid_out(const std::vector<std::vector<Kind>>& by_centre, Memory& memory) {
  std::vector<Kind> kinds;
  std::vector<Slice> runs;
  for (const std::vector<Kind>& own : by_centre) {
    runs.push_back({count_of(kinds), count_of(own)});
    kinds.insert(kinds.end(), own.begin(), own.end());
  }
  if (kinds.empty()) return {};
  return {memory.upload(kinds), memory.upload(runs)};
}

}  // namespace

template <class Real>
TersoffForms<Real> tersoff_forms(const Model& model, Memory& memory) {
  const Tersoff& tersoff = model.many_body.tersoff;
  if (tersoff.types.empty()) return {};
  const uint32_t types = count_of(model.types);
  std::vector<TersoffAtomKind<Real>> atoms(types);
  std::vector<TersoffBondKind<Real>> bonds(std::size_t{types} * types);
  for (const TersoffType& a : tersoff.types) {
    atoms[a.type] = atom_kind<Real>(tersoff.form, a);
    for (const TersoffType& b : tersoff.types)
      bonds[a.type * types + b.type] = bond_kind<Real>(a, b);
  }
  for (const auto& [pair, chi, omega] : tersoff.pairs) {
    for (const uint32_t at : {pair[0] * types + pair[1], pair[1] * types + pair[0]}) {
      bonds[at].chi = static_cast<Real>(chi);
      bonds[at].omega = static_cast<Real>(omega);
    }
  }
  return {types, static_cast<Real>(square(range_of(tersoff))),
          Real(tersoff.form == TersoffForm::kumagai ? 0.25 : 0), memory.upload(bonds),
          memory.upload(atoms)};
}

template TersoffForms<float> tersoff_forms(const Model&, Memory&);
template TersoffForms<double> tersoff_forms(const Model&, Memory&);

StarKinds<ThreeBodyKind> three_body_kinds(const Model& model, Memory& memory) {
  std::vector<std::vector<ThreeBodyKind>> by_centre(model.types.size());
  for (const auto& [types, form, p, cutoff] : model.many_body.three_body) {
    const Parameters parameters =
        form == ThreeBodyForm::stillinger_weber
            ? Parameters{p[0] * p[1], p[2], p[3] * p[4], p[4] * p[5], p[6] * p[7], p[7] * p[8]}
            : Parameters{p[0], p[1], p[2], p[3]};
    by_centre[types[1]].push_back({form, {types[0], types[2]}, cutoff, parameters});
  }
  return laid_out(by_centre, memory);
}

StarKinds<FourBodyKind> four_body_kinds(const Model& model, Memory& memory) {
  std::vector<std::vector<FourBodyKind>> by_centre(model.types.size());
  for (const auto& [types, form, p, cutoff] : model.many_body.four_body) {
    std::array ends{types[1], types[2], types[3]};
    std::ranges::sort(ends);
    by_centre[types[0]].push_back({form, ends, cutoff, {p[0], p[1]}});
  }
  return laid_out(by_centre, memory);
}

}  // namespace tercet::md
