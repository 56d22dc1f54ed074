#include "md/restraints/restraints.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "md/pattern.hpp"
#include "md/restraints/anchors.hpp"

namespace tercet::md {
namespace {

/// Returns the number of anchors.
uint32_t add_tethers(Restraints& restraints, const ForceField& field) {
  uint32_t atoms = 0;
  uint32_t anchors = 0;
  for (const Molecule& molecule : field.molecules) {
    if (molecule.copies == 0) continue;
    const std::vector<uint32_t> sites = tethered_sites(molecule);
    const uint32_t size = count_of(molecule.sites);
    std::vector<TetheredSite> records(size);
    for (uint32_t k = 0; k < sites.size(); ++k) {
      records[sites[k]] = {{}, atoms + sites[k], size, anchors + k, count_of(sites)};
    }
    std::vector<Tether> by_site = molecule.tethers;
    std::ranges::stable_sort(by_site, {}, &Tether::site);
    for (const Tether& tether : by_site) {
      if (molecule.sites[tether.site].frozen) continue;
      Slice& own = records[tether.site].tethers;
      if (own.count++ == 0) own.first = count_of(restraints.tethers);
      restraints.tethers.push_back(tether);
    }
    restraints.tethered_sites.insert(restraints.tethered_sites.end(), records.begin(),
                                     records.end());
    atoms += molecule.copies * size;
    anchors += molecule.copies * count_of(sites);
  }
  return anchors;
}

std::vector<BareSite> bare_sites_of(const ForceField& field) {
  std::vector<BareSite> sites;
  for (const Molecule& molecule : field.molecules) {
    if (molecule.copies == 0) continue;
    for (const Site& site : molecule.sites) sites.push_back({site.mass, site.charge});
  }
  return sites;
}

}  // namespace

Restraints restraints_of(const System& system, const Settings& settings, const comm::Group& ranks) {
  const ForceField& field = system.field;
  Restraints restraints{field.external};
  if (field.external) restraints.bare_sites = bare_sites_of(field);
  if (std::ranges::all_of(field.molecules, [](const Molecule& m) { return m.tethers.empty(); })) {
    return restraints;
  }
  const uint32_t needed = add_tethers(restraints, field);
  const std::vector<Vec3d>& given = settings.start.tether_anchors;
  restraints.anchors = given.empty() ? tether_anchors(system, ranks) : given;
  if (restraints.anchors.size() != needed) {
    throw InputError(fmt::format("found {} anchors, expected one for each of {} tethered atoms",
                                 given.size(), needed));
  }
  // The engine may choose other edges along open directions, so fractions do not last there.
  if (!settings.ensemble.has_barostat()) {
    for (Vec3d& anchor : restraints.anchors) anchor = anchor * system.configuration.cell;
  }
  return restraints;
}

}  // namespace tercet::md
