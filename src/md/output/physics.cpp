#include "md/output/physics.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/io/summary.hpp"
#include "core/io/text.hpp"
#include "md/block.hpp"
#include "md/output/description.hpp"

namespace tercet::md::output {
namespace {

/// Of a run of numbers. Reals count in single precision, so another machine's rounding does not.
class Fingerprint {
 public:
  template <class... Values>
  Fingerprint& add(const Values&... values) {
    (take(values), ...);
    return *this;
  }
  [[nodiscard]] uint64_t value() const { return state_; }

 private:
  template <class T>
  void take(const T& value) {
    if constexpr (std::ranges::range<T>) {
      take(value.size());
      for (const auto& item : value) take(item);
    } else if constexpr (std::is_floating_point_v<T>) {
      take(std::bit_cast<uint32_t>(static_cast<float>(value) + 0.F));
    } else {
      state_ = (state_ ^ static_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15U;
      state_ ^= state_ >> 29U;
    }
  }
  void take(const Vec3d& vector) { add(vector.x, vector.y, vector.z); }
  /// Densities may be of any scale, so the exponents count in full.
  void take(const Curve& curve) {
    const auto take_scaled = [&](double value) {
      int exponent = 0;
      const auto mantissa = static_cast<float>(std::frexp(value, &exponent));
      add(mantissa, exponent);
    };
    take(curve.values.size());
    take_scaled(curve.first);
    take_scaled(curve.last);
    for (const double value : curve.values) take_scaled(value);
  }

  uint64_t state_ = 1;
};

// What a force field does not have leaves no mark, so that its fingerprint outlasts new features.

void add_restraints(Fingerprint& print, const Molecule& m) {
  for (const Shell& pair : m.shells) print.add(pair.core, pair.shell, pair.k2, pair.k4);
  for (const Tether& tether : m.tethers) print.add(tether.form, tether.site, tether.parameters);
  if (!m.pmf) return;
  for (const auto& unit : m.pmf->units) {
    print.add(unit.size(), m.pmf->length);
    for (const auto& [site, weight] : unit) print.add(site, weight);
  }
}

void add_many_body(Fingerprint& print, const ManyBody& terms) {
  for (const MetalPair& pair : terms.metal.pairs) {
    print.add(pair.types, pair.parameters, pair.energy, pair.densities);
  }
  for (const Embedding& e : terms.metal.embeddings) print.add(e.type, e.band, e.energy);
  for (const TersoffType& t : terms.tersoff.types) {
    print.add(t.type, t.repulsion, t.repulsion_decay, t.attraction, t.attraction_decay, t.inner,
              t.outer, t.bond_order);
  }
  for (const TersoffPair& pair : terms.tersoff.pairs) print.add(pair.types, pair.chi, pair.omega);
  for (const ThreeBody& t : terms.three_body) print.add(t.types, t.form, t.parameters, t.cutoff);
  for (const FourBody& t : terms.four_body) print.add(t.types, t.form, t.parameters, t.cutoff);
}

uint64_t fingerprint_of(const ForceField& field) {
  Fingerprint print;
  const auto add_terms = [&](const auto& terms) {
    print.add(terms.size());
    for (const auto& term : terms) print.add(term.form, term.sites, term.parameters, term.excludes);
  };
  for (const Molecule& m : field.molecules) {
    for (const Site& site : m.sites) print.add(site.type, site.mass, site.charge, site.frozen);
    for (const Constraint& constraint : m.constraints)
      print.add(constraint.sites, constraint.length);
    print.add(m.copies, m.rigid_bodies);
    add_terms(m.bonds);
    add_terms(m.angles);
    add_terms(m.dihedrals);
    add_terms(m.inversions);
    for (const Dihedral& dihedral : m.dihedrals)
      print.add(dihedral.coulomb_scale, dihedral.vdw_scale);
    add_restraints(print, m);
  }
  for (const Vdw& vdw : field.vdw) {
    print.add(vdw.types, vdw.form, vdw.parameters);
    print.add(vdw.table.spacing, vdw.table.energy, vdw.table.virial);
  }
  for (const BondedTable& table : field.bonded_tables) print.add(table.energy, table.slope);
  add_many_body(print, field.many_body);
  if (field.external) print.add(field.external->parameters);
  return print.value();
}

/// A sum over the atoms, so it is the same however they are shared out.
uint64_t fingerprint_of_atoms(const dlpoly::Job& job) {
  const auto& [boundary, cell, positions, velocities] = job.system.configuration;
  const uint64_t first = block_of(job.system.field, job.ranks).first;
  uint64_t sum = 0;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const Vec3d velocity = velocities.empty() ? Vec3d{} : velocities[k];
    sum += Fingerprint().add(first + k, positions[k], velocity).value();
  }
  return job.ranks.reduced(sum);
}

void round_reals(Json& json) {
  if (json.is_number_float()) {
    const double value = json;
    json = abs(value) < 1e-12 ? 0 : rounded(value, 10);
  } else if (json.is_structured()) {
    for (Json& item : json) round_reals(item);
  }
}

}  // namespace

Json physics_of(const dlpoly::Job& job) {
  Json physics = description_of(job);
  for (const char* key : {"files", "titles", "schedule"}) physics.erase(key);
  physics["dynamics"].erase("last_step");
  physics["system"].erase("charge");  // a sum that nearly cancels; the sites are in FIELD's
  round_reals(physics);
  physics["energy_unit"] = units_of(job)["energy"];
  physics["fingerprint_of_FIELD"] = fmt::format("{:016x}", fingerprint_of(job.system.field));
  physics["fingerprint_of_CONFIG"] = fmt::format("{:016x}", fingerprint_of_atoms(job));
  if (const auto& anchors = job.settings.start.tether_anchors; !anchors.empty()) {
    physics["fingerprint_of_anchors"] = fmt::format("{:016x}", Fingerprint().add(anchors).value());
  }
  return physics;
}

Json addenda_of(const dlpoly::Job& job) {
  Fingerprint tails;
  for (const Vdw& vdw : job.system.field.vdw)
    tails.add(vdw.table.tail_energy, vdw.table.tail_virial);
  return {{"fingerprint_of_TABLE_tails", fmt::format("{:016x}", tails.value())}};
}

}  // namespace tercet::md::output
