// Many-body energies as their papers write them, summed over all atoms with no list.
#pragma once

#include "md/manybody/materials.hpp"

namespace tercet::md {

class PlainSums {
 public:
  explicit PlainSums(const Case& given)
      : terms_(given.system.field.many_body),
        sites_(sites_by_atom(given.system.field)),
        cutoff_(given.settings.interactions.cutoff) {
    const auto& [boundary, edges, positions, velocities] = given.system.configuration;
    const Cell cell = make_cell(edges, boundary);
    near_.resize(positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
      for (std::size_t j = 0; j < positions.size(); ++j) {
        const Vec3d arm = cell.wrapped(positions[j] - positions[i]);
        if (i != j && norm(arm) < cutoff_)
          near_[i].push_back({j, sites_[j].type, arm, norm(arm), sites_[j].frozen});
      }
    }
    per_volume_ = boundary == Boundary::none ? 0 : 1 / cell.volume;
  }

  /// `excluded(i, j)` takes a pair out.
  double metal(const std::function<bool(std::size_t, std::size_t)>& excluded = {}) const {
    const bool table = terms_.metal.form == MetalForm::table;
    double sum = 0;
    for (std::size_t i = 0; i < near_.size(); ++i) {
      const uint32_t a = sites_[i].type;
      std::array<double, 3> parts = tails(a);
      for (const Near& j : near_[i]) {
        if ((excluded && excluded(i, j.atom)) || (sites_[i].frozen && j.frozen)) continue;
        const std::array<double, 3> more = metal_pair(a, j.type, j.r);
        for (std::size_t k = 0; k < 3; ++k) parts.at(k) += more.at(k);
      }
      sum += parts[0] / 2 + (table ? Tabulated::embedding(0, a, parts[1]) : -sqrt(parts[1]));
      if (terms_.metal.embeddings.size() > 2) sum += Tabulated::embedding(1, a, parts[2]);
    }
    return sum;
  }

  [[nodiscard]] double tersoff() const {
    double sum = 0;
    for (std::size_t i = 0; i < near_.size(); ++i) {
      std::vector<Near> bonds = near_[i];
      std::erase_if(bonds, [&](const Near& j) { return sites_[i].frozen && j.frozen; });
      for (const Near& j : bonds) sum += tersoff_bond(tersoff_type(sites_[i].type), j, bonds) / 2;
    }
    return sum;
  }

  /// Of `screened`, `hydrogen_bond` or `stillinger_weber` terms.
  [[nodiscard]] double three_body() const {
    const auto& [types, form, p, cutoff] = terms_.three_body.front();
    double sum = 0;
    for (std::size_t i = 0; i < near_.size(); ++i) {
      for (const Near& j : ends(i, types[1], types[0], cutoff)) {
        for (const Near& k : ends(i, types[1], types[2], cutoff)) {
          if (j.atom != k.atom && !(sites_[i].frozen && j.frozen && k.frozen))
            sum += triplet(j, k) / (types[0] == types[2] ? 2 : 1);
        }
      }
    }
    return sum;
  }

  /// Of a planar term whose first and last ends are alike.
  [[nodiscard]] double four_body() const {
    const auto& [types, form, p, cutoff] = terms_.four_body.front();
    double sum = 0;
    for (std::size_t i = 0; i < near_.size(); ++i) {
      for (const Near& j : ends(i, types[0], types[1], cutoff)) {
        for (const Near& k : ends(i, types[0], types[2], cutoff)) {
          for (const Near& l : ends(i, types[0], types[3], cutoff)) {
            if (j.atom < l.atom && !(sites_[i].frozen && j.frozen && k.frozen && l.frozen))
              sum += p[0] * (1 - (flatness(j, k, l) + flatness(k, l, j) + flatness(l, j, k)) / 3);
          }
        }
      }
    }
    return sum;
  }

 private:
  struct Near {
    std::size_t atom;
    uint32_t type;
    Vec3d arm;
    double r;
    bool frozen;
  };

  static double cosine(const Near& j, const Near& k) { return dot(j.arm, k.arm) / (j.r * k.r); }
  static double flatness(const Near& j, const Near& k, const Near& l) {
    return sqrt(1 - square(dot(j.arm, normalized(cross(k.arm, l.arm))) / j.r));
  }

  [[nodiscard]] std::vector<Near> ends(std::size_t i, uint32_t centre, uint32_t type,
                                       double cutoff) const {
    std::vector<Near> found = near_[i];
    std::erase_if(found, [&](const Near& j) {
      return sites_[i].type != centre || j.type != type || j.r > cutoff;
    });
    return found;
  }

  [[nodiscard]] double triplet(const Near& j, const Near& k) const {
    const auto& [types, form, p, cutoff] = terms_.three_body.front();
    const double c = cosine(j, k);
    if (form == ThreeBodyForm::screened)
      return p[0] / 2 * square(std::acos(c) - p[1]) * exp(-j.r / p[2] - k.r / p[3]);
    if (form == ThreeBodyForm::hydrogen_bond) {
      const double r = norm(j.arm - k.arm);
      if (std::min(j.r, k.r) >= 1.5 || r >= cutoff) return 0;
      return p[0] * std::pow(c, 4) * (5 * std::pow(p[1] / r, 12) - 6 * std::pow(p[1] / r, 10));
    }
    if (j.r >= p[4] * p[5] || k.r >= p[7] * p[8]) return 0;
    return p[0] * p[1] * square(c - p[2]) *
           exp(p[3] * p[4] / (j.r - p[4] * p[5]) + p[6] * p[7] / (k.r - p[7] * p[8]));
  }

  /// V, and the densities of two bands at an atom of type `a`.
  [[nodiscard]] std::array<double, 3> metal_pair(uint32_t a, uint32_t b, double r) const {
    const auto& p = terms_.metal.pairs[a + b].parameters;
    const auto& own = terms_.metal.pairs[a + a].parameters;
    const auto inside = [&](double end) { return r < end ? square(r - end) : 0; };
    switch (terms_.metal.form) {
      case MetalForm::sutton_chen:
        return {p[0] * std::pow(p[1] / r, p[2]),
                square(own[0] * own[4]) * std::pow(p[1] / r, p[3])};
      case MetalForm::gupta:
        return {2 * p[0] * exp(-p[2] * (r / p[1] - 1)),
                square(p[3]) * exp(-2 * p[4] * (r / p[1] - 1))};
      case MetalForm::finnis_sinclair:
        return {inside(p[3]) * (p[0] + p[1] * r + p[2] * r * r),
                square(own[4]) * inside(p[5]) * (1 + p[6] * (r - p[5]) / p[5])};
      case MetalForm::extended_finnis_sinclair:
        return {inside(p[5]) * (p[0] + r * (p[1] + r * (p[2] + r * (p[3] + r * p[4])))),
                square(own[6]) * (inside(p[7]) + square(p[8] * inside(p[7])))};
      case MetalForm::perturbation:
        return {0,
                square(own[0]) * p[1] / std::pow(r, p[2]) * (1 + std::erf(p[3] * (r - p[4]))) / 2};
      default:
        return {Tabulated::energy(a, b, r), Tabulated::density(0, a, b, r),
                Tabulated::density(1, a, b, r)};
    }
  }

  /// The same from a uniform fluid beyond the cutoff, with half of the atoms of each type.
  [[nodiscard]] std::array<double, 3> tails(uint32_t a) const {
    constexpr double step = 0.002;  // in ln r
    std::array<double, 3> sum{};
    for (int n = 0; n < 2 * 2500; ++n) {
      const double r = cutoff_ * exp((std::floor(n / 2.) + 0.5) * step);
      const double atoms =
          2 * pi * static_cast<double>(near_.size()) * per_volume_ * r * r * r * step;
      const std::array<double, 3> more = metal_pair(a, n % 2 == 0 ? 0 : 1, r);
      for (std::size_t k = 0; k < 3; ++k) sum.at(k) += atoms * more.at(k);
    }
    return sum;
  }

  [[nodiscard]] const TersoffType& tersoff_type(uint32_t type) const {
    return *std::ranges::find(terms_.tersoff.types, type, &TersoffType::type);
  }

  [[nodiscard]] double taper(const TersoffType& a, const Near& j) const {
    const TersoffType& b = tersoff_type(j.type);
    const double inner = sqrt(a.inner * b.inner);
    const double t = pi * std::clamp((j.r - inner) / (sqrt(a.outer * b.outer) - inner), 0., 1.);
    if (terms_.tersoff.form == TersoffForm::tersoff) return 0.5 + 0.5 * std::cos(t);
    return 0.5 + 9. / 16 * std::cos(t) - std::cos(3 * t) / 16;
  }

  [[nodiscard]] double tersoff_bond(const TersoffType& a, const Near& j,
                                    const std::vector<Near>& bonds) const {
    const bool original = terms_.tersoff.form == TersoffForm::tersoff;
    const auto mixing = [&](const Near& k) {
      return original && k.type != a.type ? terms_.tersoff.pairs.front() : TersoffPair{};
    };
    if (taper(a, j) == 0) return 0;
    const auto& p = a.bond_order;
    double zeta = 0;
    for (const Near& k : bonds) {
      if (k.atom == j.atom || taper(a, k) == 0) continue;
      const double y = square(p[original ? 4 : 7] - cosine(j, k));
      const double g = original ? 1 + square(p[2] / p[3]) - square(p[2]) / (square(p[3]) + y)
                                : p[2] + p[3] * y * (1 + p[5] * exp(-p[6] * y)) / (p[4] + y);
      zeta += taper(a, k) * mixing(k).omega * g *
              exp(original ? std::pow(p[5] * (j.r - k.r), 3) : p[8] * std::pow(j.r - k.r, p[9]));
    }
    const double order = original ? std::pow(1 + std::pow(p[0] * zeta, p[1]), -0.5 / p[1])
                                  : std::pow(1 + std::pow(zeta, p[0]), -p[1]);
    const TersoffType& b = tersoff_type(j.type);
    return taper(a, j) * (sqrt(a.repulsion * b.repulsion) *
                              exp(-(a.repulsion_decay + b.repulsion_decay) / 2 * j.r) -
                          mixing(j).chi * order * sqrt(a.attraction * b.attraction) *
                              exp(-(a.attraction_decay + b.attraction_decay) / 2 * j.r));
  }

  ManyBody terms_;
  std::vector<Site> sites_;
  double cutoff_;
  double per_volume_ = 0;
  std::vector<std::vector<Near>> near_;
};

}  // namespace tercet::md
