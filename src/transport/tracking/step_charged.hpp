#pragma once

#include "transport/field/propagate.hpp"
#include "transport/math.hpp"
#include "transport/physics/energy_loss.hpp"
#include "transport/physics/fluctuation.hpp"
#include "transport/physics/urban_angle.hpp"
#include "transport/physics/wentzel.hpp"
#include "transport/tracking/world.hpp"

namespace tercet::transport {

/// A track is a looper after this many steps in a row on a circle that fits in the world, each
/// losing under `idle_loss` of its energy.
inline constexpr uint16_t max_idle_steps = 5000;
inline constexpr float idle_loss = 1e-5F;

/// One step of an electron or a positron, in the order of its stages.
template <Motion Kind, Repertoire R>
class ChargedStep {
 public:
  TERCET_INLINE ChargedStep(const World& world, Track& track)
      : world_(world),
        track_(track),
        volume_(world.navigator.volume_at(track.place)),
        couple_(world.tables.couples[volume_.couple]),
        table_(world.tables.slowing_in(volume_.couple, track.particle)),
        energy_(static_cast<float>(track.energy)),
        here_(table_.at(energy_)) {}

  TERCET_INLINE Action take(Progression& moved) {
    const float start_depth = world_.scorer.depth_of(world_.source, track_.position);
    const double start_energy = track_.energy;
    if (track_.energy > tracking_cut) {
      choose_length();
      const UrbanPath path(table_, here_, energy_, length_);
      fly(path);
      if (length_ < here_.range) {
        const float loss = mean_loss(table_, here_, energy_, length_);
        fast() ? scatter_fast() : scatter(path, loss);
        lose(loss);
      }
    }
    if (track_.energy <= tracking_cut || length_ >= here_.range) track_.energy = 0;
    world_.scorer.deposit(track_.event, volume_.label, start_energy, track_.energy, start_depth,
                          world_.scorer.depth_of(world_.source, track_.position));
    moved = {start_energy > tracking_cut ? length_ : here_.range, advance_, by_scattering_,
             crossed_ ? surface_ : track_.position};
    return next_action();
  }

 private:
  [[nodiscard]] TERCET_INLINE bool fast() const { return energy_ > wentzel_energy; }

  /// The true path: to a trial interaction, unless the range or scattering limits it.
  TERCET_INLINE void choose_length() {
    // The distance is kept from step to step. Drawing it afresh would add interactions, because
    // whether scattering cuts a step short depends on it.
    if (track_.free_paths == 0) track_.free_paths = track_.random.exponential();
    free_path_ = track_.free_paths / here_.trial_rate;
    length_ = lesser(lesser(free_path_, step_allowed_by_range(here_.range)), 1e10F);
    if (!track_.on_boundary) {
      safety_ = world_.navigator.safety<R>(track_.place, track_.position, here_.range);
    }
    // Scattering needs no care where the particle cannot get out of its volume.
    near_boundary_ = safety_ <= couple_.urban.detour * here_.range;
    if (!near_boundary_) return;
    const float proposed = length_;
    if (fast()) {
      length_ = lesser(length_, wentzel_step_limit(couple_, here_, energy_));
    } else {
      if (track_.on_boundary || track_.urban.usual == 0)
        track_.urban = urban_limits(couple_.urban, track_.particle, energy_, here_);
      length_ = urban_step_limit(track_.urban, length_, safety_, track_.random);
    }
    by_scattering_ = length_ < proposed;
  }

  TERCET_INLINE void fly(const UrbanPath& path) {
    advance_ = path.advance(length_);
    Departure start{track_.position, track_.direction, safety_};
    Flight flight;
    const auto follow = [&](const auto& curve) {
      may_circle_ = curve.radius() < world_.size;
      return CurvedFlight(curve, start, advance_)
          .template fly<R>(world_.navigator, track_.place, world_.field.max_substeps);
    };
    if constexpr (Kind == Motion::curved) {
      const Helix helix(world_.field, track_.particle, energy_);
      if (track_.idle_steps > 0) start.safety = greater(safety_, arc_around_axis(helix));
      flight = follow(helix);
    } else if constexpr (Kind == Motion::mapped) {
      flight = follow(
          MappedPath(world_.maps.in(volume_.label), track_.particle, energy_, track_.position));
    } else {
      flight = fly_straight<R>(world_.navigator, track_.place, start, advance_);
    }
    if (flight.crosses || flight.length < advance_) {
      advance_ = flight.length;
      length_ = lesser(path.true_length(advance_), 0.999999F * length_);
    }
    track_.direction = flight.direction;
    track_.on_boundary = crossed_ = flight.crosses;
    if (flight.crosses) {
      surface_ = flight.position();
      stuck_ = cross<R>(world_, track_, flight.last_leg, flight.end);
    } else {
      track_.position = flight.position();
      track_.stalls = 0;
    }
    const bool idle = may_circle_ && length_ * here_.stopping_power < idle_loss * energy_;
    track_.idle_steps = idle ? static_cast<uint16_t>(track_.idle_steps + 1) : 0;
  }

  /// The length of helix that fits in the free space around its axis: many turns, in a vacuum.
  [[nodiscard]] TERCET_INLINE float arc_around_axis(const Helix& helix) const {
    const Vec3d axis = track_.position + helix.to_axis(track_.direction).as<double>();
    return helix.arc_within(track_.direction,
                            world_.navigator.safety<R>(track_.place, axis, 1e10F));
  }

  TERCET_INLINE void scatter(const UrbanPath& path, float loss) {
    const UrbanStep step =
        urban_step(table_, here_, track_.particle, energy_, length_, loss, track_.urban);
    if (length_ < 5e-8F || step.end_energy < 1e-6F) return;
    const float versine = urban_versine(couple_, step, track_.random);
    if (versine <= 0) return;
    const Vec3f axis = track_.direction;
    const Vec3f side = perpendicular(axis, track_.random.azimuth());
    track_.direction = deflected(axis, side, from_versine(versine));
    if (!near_boundary_ || track_.on_boundary) return;
    const SinCos turn = urban_shift_azimuth(track_.random);
    displace(turn.cos * side + turn.sin * cross(axis, side),
             urban_shift_share * path.sideways_reach(length_, advance_));
  }

  TERCET_INLINE void scatter_fast() {
    const Scattered out =
        wentzel_scatter(world_.tables, couple_,
                        {track_.particle, energy_, length_, here_.transport_rate}, track_.random);
    track_.random = out.random;
    const Vec3f axis = track_.direction;
    const Vec3f side = perpendicular(axis, {0, 1});
    const auto turned = [&](Vec3f v) { return v.x * side + v.y * cross(axis, side) + v.z * axis; };
    const float share = norm(out.shift);
    if (!(share > 1e-15F)) return;
    track_.direction = normalized(turned(out.direction));
    if (!track_.on_boundary) displace(turned((1 / share) * out.shift), share * advance_);
  }

  /// The shift is cut short so that it never leaves the volume.
  TERCET_INLINE void displace(Vec3f heading, float distance) {
    float room = safety_ - advance_;
    if (0.99F * room < distance) {
      room = world_.navigator.safety<R>(track_.place, track_.position, distance / 0.99F);
    }
    track_.position = track_.position + (lesser(distance, 0.99F * room) * heading).as<double>();
  }

  TERCET_INLINE void lose(float mean) {
    track_.energy = mean < energy_ ? track_.energy - fluctuate(couple_, track_.particle, energy_,
                                                               mean, track_.random)
                                   : 0;
  }

  TERCET_INLINE Action next_action() {
    if (track_.place.outside()) {
      world_.scorer.escape(world_.source, track_);
      return Action::end;
    }
    const bool positron = track_.particle == Particle::positron;
    if (track_.energy == 0) return positron ? Action::annihilation : Action::end;
    if (stuck_ || track_.idle_steps > max_idle_steps) {
      world_.scorer.kill(track_, volume_.label, stuck_ ? Fault::stuck : Fault::looping);
      return Action::end;
    }
    if (length_ < free_path_) {
      track_.free_paths = greater((free_path_ - length_) * here_.trial_rate, 1e-12F);
      return Action::step;
    }
    track_.free_paths = 0;

    // The trial is a real interaction with the chance that the rates here bear to their bound.
    const ChargedRates rates =
        world_.tables.rates(volume_.couple, track_.particle, static_cast<float>(track_.energy));
    float pick = here_.trial_rate * track_.random.uniform() - rates.bremsstrahlung;
    if (pick < 0)
      return positron ? Action::positron_bremsstrahlung : Action::electron_bremsstrahlung;
    pick -= rates.ionisation;
    if (pick < 0) return positron ? Action::bhabha : Action::moller;
    pick -= rates.annihilation;
    if (pick < 0) return Action::annihilation;
    return pick < rates.nuclear ? Action::nuclear : Action::step;
  }

  const World& world_;
  Track& track_;
  const Volume& volume_;
  const Couple& couple_;
  SlowingTable table_;
  float energy_;
  Slowing here_;
  float free_path_ = 0;
  float length_ = 0;   ///< the true path
  float advance_ = 0;  ///< the part of it along the line or curve
  float safety_ = 0;
  Vec3d surface_{};
  bool crossed_ = false;
  bool near_boundary_ = false;
  bool by_scattering_ = false;
  bool may_circle_ = false;
  bool stuck_ = false;
};

/// Takes an electron's next step, and says so, only if that is the simplest kind: one that uses up
/// the range far from any boundary. Otherwise a ChargedStep goes on from the same random numbers.
template <Repertoire R>
TERCET_INLINE bool stops_at_once(const World& world, Track& track) {
  const Volume& volume = world.navigator.volume_at(track.place);
  Vec3f shift{};
  if (track.energy > tracking_cut) {
    const auto energy = static_cast<float>(track.energy);
    const SlowingTable table = world.tables.slowing_in(volume.couple, Particle::electron);
    const Slowing here = table.at(energy);
    if (step_allowed_by_range(here.range) < here.range) return false;
    track.free_paths = track.random.exponential();
    if (track.free_paths / here.trial_rate < here.range) return false;
    const float safety = world.navigator.safety<R>(track.place, track.position, here.range);
    const float advance = UrbanPath(table, here, energy, here.range).advance(here.range);
    if (safety <= world.tables.couples[volume.couple].urban.detour * here.range ||
        advance > 0.999F * safety) {
      return false;
    }
    shift = world.field.tesla != 0
                ? Helix(world.field, Particle::electron, energy).arc(track.direction, advance).shift
                : advance * track.direction;
  }
  world.scorer.deposit(track.event, volume.label, track.energy, 0,
                       world.scorer.depth_of(world.source, track.position),
                       world.scorer.depth_of(world.source, track.position + shift.as<double>()));
  return true;
}

}  // namespace tercet::transport
