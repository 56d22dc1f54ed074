// The right-hand side of
//
//   J d(delta f)/dt = -A[U] delta f - U1.D f_ref - delta^2 (w delta^2 delta f) + J (S - nu delta f)
//
// where A[U] f = (D.(U f) + U.D f)/2 is Morinishi's skew-symmetric operator of 17 points, and U1
// is the flow of the potential. Its coefficients depend on v only through a polynomial, so one set
// serves a whole column.
#pragma once

#include "plasma/vlasov/flow.hpp"

namespace tercet::plasma {

/// In -A[U] f, f[i + offset] has the weight (U[i] + U[i + offset]) times this.
TERCET_INLINE double pair_weight(const Axis& axis, int offset) {
  return -difference_weight(offset) / 2 * axis.inverse_spacing;
}

/// The weights of -delta^2 (w delta^2 f), from w before, at and after the point. That form
/// conserves particles, and can only lower the norm.
TERCET_INLINE Five<double> smoothing_weights(double before, double own, double after) {
  return {{-before, 2 * (before + own), -(before + 4 * own + after), 2 * (own + after), -after}};
}

/// The same along each direction.
struct Smoothing {
  Five<double> r, theta, alpha;

  TERCET_INLINE Smoothing(const Node* node, int plane)
      : r(smoothing_weights(node[-1].smoothing.r, node->smoothing.r, node[1].smoothing.r)),
        theta(smoothing_weights(node[-plane].smoothing.theta, node->smoothing.theta,
                                node[plane].smoothing.theta)),
        alpha(smoothing_weights(node->smoothing.alpha, node->smoothing.alpha,
                                node->smoothing.alpha)) {}
};

/// The right-hand side along one column, in the precision of V. Every sum of products is fused by
/// hand, so that all loops round alike.
template <class V>
class Stencil {
 public:
  using Real = RealOf<V>;

  TERCET_INLINE Stencil(const Tables& tables, const State& state, const Column& column) {
    const Grid& grid = tables.grid;
    const Node* node = tables.nodes + column.node;
    const double mu = tables.mus[column.mu].mu;
    const Smoothing smoothing(node, grid.plane());
    const Flow<Real*>& flow = state.cells<Real>().flow;
    const Flow<V> own = flow_at<V>(flow, grid.by_alpha(column.index) + column.alpha);
    const Near<V, Real> flow_r(grid, flow.r, column);
    const Near<V, Real> flow_theta(grid, flow.theta, column);
    const Five<V> flow_alpha = Near<V, Real>(grid, flow.alpha, column).along_alpha();

    TERCET_UNROLL
    for (unsigned n = 0; n < 4; ++n) {
      const int offset = offset_of(n);
      const auto weight = [&](const Axis& axis, V flows, double mirrors, const Five<double>& rest) {
        const double pair = pair_weight(axis, offset);
        return fused(uniform<V>(pair), flows, uniform<V>(fused(pair * mu, mirrors, rest[offset])));
      };
      const Node& in_r = node[offset];
      const int away = offset * grid.plane();
      const Node& in_theta = node[away];
      r_[n] =
          weight(grid.r, own.r + flow_r.at(offset), node->mirror.r + in_r.mirror.r, smoothing.r);
      theta_[n] = weight(grid.theta, own.theta + flow_theta.at(away),
                         node->mirror.theta + in_theta.mirror.theta, smoothing.theta);
      alpha_[n] = weight(grid.alpha, own.alpha + flow_alpha[offset], 2 * node->mirror.alpha,
                         smoothing.alpha);
      r_curvature_[n] = uniform<V>(pair_weight(grid.r, offset) * (node->curl.r + in_r.curl.r));
      theta_curvature_[n] =
          uniform<V>(pair_weight(grid.theta, offset) * (node->curl.theta + in_theta.curl.theta));
    }
    alpha_curvature_ = uniform<V>(2 * pair_weight(grid.alpha, 1) * node->curl.alpha);
    streaming_ = uniform<V>(2 * pair_weight(grid.theta, 1) * node->flux_slope);
    centre_ = uniform<V>(smoothing.r[0] + smoothing.theta[0] + smoothing.alpha[0]);
    const double twice = 2 * pair_weight(grid.v, 1);
    force_ = fused(uniform<V>(twice), own.force, uniform<V>(twice * mu * node->mirror.force));
    force_by_v_ =
        fused(uniform<V>(twice), own.force_by_v, uniform<V>(twice * mu * node->mirror.force_by_v));
    half_spacing_ = uniform<V>(grid.v.spacing / 2);
    against_ = {-own.r, -own.theta, -own.alpha, -own.force, -own.force_by_v};
    damping_ = uniform<V>(-node->damping());
  }

  /// d(delta f)/dt at the velocity `speed`, from delta f along each direction.
  [[nodiscard]] TERCET_INLINE V rate(const Five<V>& r, const Five<V>& theta, const Five<V>& alpha,
                                     const Five<V>& v, V speed,
                                     const BasicBackground<Real>& background, double source) const {
    V plain = against_.r * V(background.by_r);
    V across = against_.theta * V(background.by_theta);
    V curved = alpha_curvature_ * odd_part(alpha);
    TERCET_UNROLL
    for (unsigned n = 0; n < 4; ++n) {
      const int offset = offset_of(n);
      plain = fused(r_[n], r[offset], fused(theta_[n], theta[offset], plain));
      across = fused(alpha_[n], alpha[offset], across);
      curved = fused(r_curvature_[n], r[offset], fused(theta_curvature_[n], theta[offset], curved));
    }
    across = fused(fused(speed, against_.force_by_v, against_.force), V(background.by_v), across);
    // U^v[k] + U^v[k + offset] = 2 U^v[k] + offset dv dU^v/dv
    const V even = fused(uniform<V>(-0.25), v[2] + v[-2], v[1] + v[-1]);
    const V odd = odd_part(v);
    across = fused(fused(speed, force_by_v_, force_), odd, across);
    plain = fused(force_by_v_, half_spacing_ * even, plain);
    const V moving = fused(speed, curved, streaming_ * odd_part(theta));
    const V inverse(background.inverse_jacobian);
    return fused(fused(speed, moving, plain + across), inverse,
                 fused(fused(centre_, inverse, damping_), v[0], uniform<V>(source)));
  }

 private:
  TERCET_INLINE static constexpr int offset_of(unsigned n) {
    return static_cast<int>(n) - (n < 2 ? 2 : 1);
  }

  /// The centred difference over its nearest weight.
  TERCET_INLINE static V odd_part(const Five<V>& f) {
    return fused(uniform<V>(difference_weight(2) / difference_weight(1)), f[2] - f[-2],
                 f[1] - f[-1]);
  }

  // The weights of the four neighbours in each direction: constant, and by v^2.
  std::array<V, 4> r_, theta_, alpha_, r_curvature_, theta_curvature_;
  V alpha_curvature_, streaming_, centre_, force_, force_by_v_, half_spacing_, damping_;
  Flow<V> against_;  ///< -U1
};

}  // namespace tercet::plasma
