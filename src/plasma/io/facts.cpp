#include "plasma/io/facts.hpp"

#include "core/io/summary.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {

Json equilibrium_facts(const Case& given) {
  const Scales scales(given);
  return {{"shape", "circular"},
          {"a_over_R", given.equilibrium.aspect},
          {"local", {{"q", scales.q()}, {"shear", scales.shear()}}}};
}

}  // namespace tercet::plasma::io
