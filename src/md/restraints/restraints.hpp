#pragma once

#include "core/comm/group.hpp"
#include "core/slice.hpp"
#include "md/settings.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// A site as FIELD gives it. A SiteRecord's mass and charge depend on how it moves and interacts.
struct BareSite {
  double mass, charge;
};

struct TetheredSite {
  Slice tethers;
  /// The first copy of the site has this id and anchor, and each further one those a stride on.
  uint32_t first_id = 0, id_stride = 0;
  uint32_t first_anchor = 0, anchor_stride = 0;
};

/// What acts on atoms from outside the system: tethers, and an external field. The sites are
/// numbered as in the topology, and are there only if their feature is.
struct Restraints {
  std::optional<ExternalField> field;
  std::vector<BareSite> bare_sites;

  std::vector<Tether> tethers;
  std::vector<TetheredSite> tethered_sites;
  std::vector<Vec3d> anchors;  ///< as fractions of the cell under a barostat, and else in Å
};

/// Every rank calls this, and gets the same.
Restraints restraints_of(const System& system, const Settings& settings, const comm::Group& ranks);

}  // namespace tercet::md
