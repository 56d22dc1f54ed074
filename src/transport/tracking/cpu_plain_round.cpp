#include "transport/tracking/cpu_round.hpp"

namespace tercet::transport::cpu {

Round plain_round(StepChoice choice) {
  if (choice.repertoire == Repertoire::boxes)
    return round_for<Repertoire::boxes, false>(choice.charged);
  return choice.repertoire == Repertoire::simple
             ? round_for<Repertoire::simple, false>(choice.charged)
             : round_for<Repertoire::any, false>(choice.charged);
}

}  // namespace tercet::transport::cpu
