#include "md/output/terms.hpp"

#include <algorithm>

namespace tercet::md::output {
namespace {

struct Term {
  const char* key;
  bool present;
  double value;
  const char* unit = nullptr;
};

/// Their order is part of a checkpoint's format.
auto all_terms(const ForceField& field, const Sample& s) {
  const auto any = [&](auto has) {
    return std::ranges::any_of(field.molecules,
                               [&](const Molecule& m) { return m.copies > 0 && has(m); });
  };
  const bool metal = !field.many_body.metal.pairs.empty();
  const bool tersoff = !field.many_body.tersoff.types.empty();
  const bool shells = any([](const Molecule& m) { return !m.shells.empty(); });
  const bool tethers = any([](const Molecule& m) { return !m.tethers.empty(); });
  const bool pmf = any([](const Molecule& m) { return m.pmf.has_value(); });
  return std::array{
      Term{"vdw_energy", metal || tersoff, s.vdw.energy},
      Term{"metal_energy", metal, s.metal.energy},
      Term{"tersoff_energy", tersoff, s.tersoff.energy},
      Term{"three_body_energy", !field.many_body.three_body.empty(), s.three_body.energy},
      Term{"four_body_energy", !field.many_body.four_body.empty(), s.four_body.energy},
      Term{"shell_energy", shells, s.shells.energy},
      Term{"shell_temperature", shells, s.shell_temperature, "K"},
      Term{"tether_energy", tethers, s.tethers.energy},
      Term{"external_energy", field.external.has_value(), s.external.energy},
      Term{"pmf_virial", pmf, s.pmf_virial}};
}

}  // namespace

std::vector<Quantity> terms_of(const ForceField& field) {
  const auto terms = all_terms(field, {});
  std::vector<Quantity> present;
  for (std::size_t column = 0; column < terms.size(); ++column) {
    const Term& term = terms.at(column);
    if (term.present) present.push_back({term.key, column, term.unit});
  }
  return present;
}

Record record_of_terms(const dlpoly::Job& job, const Sample& sample) {
  Record record{sample.step, sample.time, {}};
  for (const Term& term : all_terms(job.system.field, sample))
    record.values.push_back(term.value / (term.unit == nullptr ? size_of(job.energy_unit) : 1));
  return record;
}

}  // namespace tercet::md::output
