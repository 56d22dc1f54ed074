// One draw from a sampler, the same on either device, so that the GPU's arithmetic is tested too.
#pragma once

#include <vector>

#include "transport/physics/physics.hpp"
#include "transport/tracking/interact.hpp"
#include "transport/tracking/step_charged.hpp"

namespace tercet::transport {

struct Request {
  enum class Kind : uint8_t { collision, fluctuation, step_limit, scattering };

  Kind kind;
  uint32_t couple;
  Particle particle;
  double energy;
  Action action = Action::end;  ///< of a collision
  float length = 0;             ///< of the step
  float safety = 0;
};

using Draw = std::array<double, 4>;

TERCET_INLINE double radians(SinCos angle) {
  return std::atan2(double{angle.sin}, double{angle.cos});
}

TERCET_INLINE Draw draw_one(const Tables& tables, const Request& r, uint64_t index) {
  Random random(2024, index);
  const Couple& couple = tables.couples[r.couple];
  if (r.kind == Request::Kind::collision) {
    const auto [first, second] = sample(tables, couple, r.action, r.energy, random);
    return {first.energy, radians(first.angle), second.energy, radians(second.angle)};
  }
  const auto energy = static_cast<float>(r.energy);
  const SlowingTable table = tables.slowing_in(r.couple, r.particle);
  const Slowing here = table.at(energy);
  const float loss = mean_loss(table, here, energy, r.length);
  if (r.kind == Request::Kind::fluctuation)
    return {fluctuate(couple, r.particle, energy, loss, random), loss};
  const UrbanLimits limits = urban_limits(couple.urban, r.particle, energy, here);
  if (r.kind == Request::Kind::step_limit)
    return {urban_step_limit(limits, r.length, r.safety, random)};

  const UrbanPath path(table, here, energy, r.length);
  const float advance = path.advance(r.length);
  const UrbanStep step = urban_step(table, here, r.particle, energy, r.length, loss, limits);
  const float versine = urban_versine(couple, step, random);
  return {radians(from_versine(versine)), radians(urban_shift_azimuth(random)), advance,
          urban_shift_share * path.sideways_reach(r.length, advance)};
}

std::vector<Draw> draw_on_gpu(const Physics& physics, const Request& request, std::size_t count);

}  // namespace tercet::transport
