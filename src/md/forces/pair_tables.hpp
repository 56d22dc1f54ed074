#pragma once

#include "md/forces/spline_fit.hpp"
#include "md/model.hpp"

namespace tercet::md {

/// The owner of a model's PairForms: coefficients where a kernel knows the form, else splines.
template <class Real>
class PairTables {
 public:
  explicit PairTables(const Model& model);

  [[nodiscard]] PairForms<Real> view(Memory& memory) const;

 private:
  AnyVdw<Real> coefficients_of(const Vdw& vdw, const Interactions& interactions);

  PairForms<Real> forms_;
  std::vector<TwelveSix<Real>> twelve_six_;
  std::vector<Born<Real>> born_;
  std::vector<AnyVdw<Real>> any_;
  SplineFit<Real> splines_;
};

}  // namespace tercet::md
