#include "transport/exits.hpp"

#include <algorithm>

#include "transport/tracking/tracer.hpp"

namespace tercet::transport {

std::vector<Exit> exits_of(const Model& model, const Settings& settings, const Device& device) {
  const Settings chosen = complete(settings, model, device);
  const Recording recording{.roles = std::vector<Role>(model.labels.size()), .stories = true};
  Tracer tracer(model, chosen, device, recording);
  HostMemory memory;
  const Navigator navigator = model.geometry.navigator(memory);
  const Source source = make_source(chosen);

  std::vector<Exit> exits;
  for (uint32_t event = 0; event < chosen.events;) {
    std::vector<Primary> primaries;
    for (; event < chosen.events && primaries.size() < 500; ++event) {
      const Track t = source.primary(navigator, event);
      primaries.push_back(
          {t.position, t.energy, 0, t.random, t.direction, event, t.place, t.particle});
    }
    const Harvest harvest = tracer.follow(primaries);
    if (!harvest.fits) throw std::runtime_error("the showers do not fit in the journal");
    for (uint32_t i = 0; i < primaries.size(); ++i) {
      const std::span<const Record> records = harvest.read({i, 1});
      const Slice story = records.front().story;
      const Record& last = records[story.first + story.count];
      if (last.place.outside())
        exits.push_back({last.position, last.direction.as<double>(), last.energy});
    }
  }
  return exits;
}

}  // namespace tercet::transport
