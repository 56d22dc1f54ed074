#include "md/restraints/restraints.hpp"

namespace tercet::md {

Restraints restraints_of(const System& system, const Settings& /*settings*/,
                         const comm::Group& /*ranks*/) {
  return {system.field.external};
}

}  // namespace tercet::md
