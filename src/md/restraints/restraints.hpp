#pragma once

#include "core/comm/group.hpp"
#include "md/settings.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// What acts on atoms from outside the system: tethers, and an external field.
struct Restraints {
  std::optional<ExternalField> field;
};

/// Every rank calls this, and gets the same.
Restraints restraints_of(const System& system, const Settings& settings, const comm::Group& ranks);

}  // namespace tercet::md
