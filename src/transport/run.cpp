#include "transport/run.hpp"

#include <utility>

#include "core/stopwatch.hpp"
#include "core/trace/scope.hpp"

namespace tercet::transport {

Results run(const Model& model, const Settings& settings, const Device& device,
            const Progress& progress) {
  const Settings chosen = complete(settings, model, device);
  const trace::Scope scope("transport");
  const Stopwatch clock;
  std::vector<EventTally> events(chosen.events);
  const Tallies tallies = device.gpu ? run_on_gpu(model, chosen, *device.gpu, events, progress)
                                     : run_on_cpu(model, chosen, device.threads, events, progress);
  const double seconds = clock.seconds();
  Results results = summarise(model, chosen, std::move(events), tallies);
  results.seconds = seconds;
  return results;
}

}  // namespace tercet::transport
