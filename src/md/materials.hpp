// The many-body potentials of a force field, in the units of units.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace tercet::md {

/// Values at equal steps from `first` to `last`: at least five, or none for a function that is 0.
struct Curve {
  double first = 0, last = 0;
  std::vector<double> values;

  [[nodiscard]] double spacing() const {
    return (last - first) / static_cast<double>(values.size() - 1);
  }
};

enum class MetalForm : uint8_t {
  sutton_chen,
  gupta,
  finnis_sinclair,
  extended_finnis_sinclair,
  perturbation,
  table
};

/// Only two-band tables have a second density.
inline constexpr std::size_t max_bands = 2;

struct MetalPair {
  std::array<uint32_t, 2> types{};
  /// In the order of a line of FIELD. Gupta's pair term is twice its A, and `perturbation` has the
  /// α and r0 that are in force as its fourth and fifth.
  std::array<double, 9> parameters{};
  Curve energy;
  /// By band, and then by which of `types` the density is at.
  std::array<std::array<Curve, 2>, max_bands> densities;
};

struct Embedding {
  uint32_t type = 0;
  uint32_t band = 0;
  Curve energy;
};

/// U is the sum of V(r) over pairs and of F(ρ) over atoms. It has no pairs if there is no metal.
struct Metal {
  MetalForm form{};
  std::vector<MetalPair> pairs;  ///< at most one for each pair of types
  std::vector<Embedding> embeddings;
  bool by_root = false;  ///< the embeddings are tabulated against the root of the density
};

/// Of one atom.
inline constexpr uint32_t max_tersoff_bonds = 32;

enum class TersoffForm : uint8_t { tersoff, kumagai };

struct TersoffType {
  uint32_t type = 0;
  double repulsion = 0, repulsion_decay = 0;    ///< A, a
  double attraction = 0, attraction_decay = 0;  ///< B, b
  double inner = 0, outer = 0;                  ///< R, S
  /// `tersoff`: β η c d h λ3. `kumagai`: η δ c1 c2 c3 c4 c5 h α β, with a whole β.
  std::array<double, 10> bond_order{};
};

struct TersoffPair {
  std::array<uint32_t, 2> types{};
  double chi = 1, omega = 1;
};

struct Tersoff {
  TersoffForm form{};
  std::vector<TersoffType> types;
  std::vector<TersoffPair> pairs;  ///< those that are left out have χ = ω = 1
};

enum class ThreeBodyForm : uint8_t {
  harmonic,
  truncated,
  screened,
  screened_vessal,
  truncated_vessal,
  hydrogen_bond,
  stillinger_weber
};

/// For every atom of one type with neighbours of the other two.
struct ThreeBody {
  std::array<uint32_t, 3> types{};  ///< the apex is the second
  ThreeBodyForm form{};
  std::array<double, 9> parameters{};  ///< in the order of a line of FIELD, less the cutoff
  double cutoff = 0;
};

enum class InversionForm : uint8_t {
  harmonic,
  harmonic_cosine,
  planar,
  extended_planar,
  calcite,
  table
};

struct FourBody {
  std::array<uint32_t, 4> types{};  ///< the centre is the first
  InversionForm form{};             ///< one of the first three
  std::array<double, 2> parameters{};
  double cutoff = 0;
};

/// No range is longer than the cutoff of the settings.
struct ManyBody {
  Metal metal;
  Tersoff tersoff;
  std::vector<ThreeBody> three_body;  ///< at most one for an apex and a pair of ends
  std::vector<FourBody> four_body;    ///< likewise

  [[nodiscard]] bool empty() const {
    return metal.pairs.empty() && tersoff.types.empty() && three_body.empty() && four_body.empty();
  }
};

}  // namespace tercet::md
