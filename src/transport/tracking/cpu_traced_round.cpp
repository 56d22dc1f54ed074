#include "transport/tracking/cpu_round.hpp"

namespace tercet::transport::cpu {

Round traced_round(StepChoice choice) {
  return choice.repertoire <= Repertoire::simple
             ? round_for<Repertoire::simple, true>(choice.charged)
             : round_for<Repertoire::any, true>(choice.charged);
}

}  // namespace tercet::transport::cpu
