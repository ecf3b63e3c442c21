#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "effects/effect_data.hpp"
#include "effects/motion.hpp"
#include "effects/particle.hpp"

namespace spinney {

using detail::EffectSimulation;

/// An effect's particles, moved on in whole frames and in no other way. A time between two frames
/// is shown by looking back from the later one.
class detail::EffectSimulation {
 public:
  /// `data` must outlive it.
  EffectSimulation(const EffectData& data, std::uint64_t seed);

  [[nodiscard]] static const EffectSimulation& of(const Effect& effect) {
    return *effect.simulation_;
  }

  /// Takes all particles away, until the next `seek`.
  void clear();
  void seek(double frames);
  /// A change plays it again, up to the present time.
  void set_seed(std::uint64_t seed);
  void set_target(const Vec3& target);

  [[nodiscard]] const EffectData& data() const { return data_; }
  /// In the order of their births.
  [[nodiscard]] std::span<const particles::Particle> particles_of(std::size_t emitter) const {
    return states_[emitter].particles;
  }
  /// How far the time is before the frame that the particles are at: from 0 up to 1.
  [[nodiscard]] float frames_ago() const { return static_cast<float>(std::ceil(time_) - time_); }
  [[nodiscard]] std::size_t particle_count() const { return particle_count_; }
  [[nodiscard]] bool has_reached_limit() const { return has_reached_limit_; }
  [[nodiscard]] bool has_ended() const;

 private:
  /// What one parent has borne of one emitter.
  struct SpawnState {
    std::uint64_t born = 0;
    double next_birth = 0;  ///< By the parent's age.
    std::uint32_t living = 0;
  };
  struct EmitterState {
    std::vector<particles::Particle> particles;
    std::vector<SpawnState> spawn_states;  ///< In step with the parent emitter's particles.
    std::size_t vertices = 0;              ///< That each particle takes to draw.
    std::size_t ended = 0;                 ///< In this step, until `remove_ended`.
  };

  struct Checkpoint {
    std::vector<EmitterState> states;
    std::int64_t frame = 0;
    std::size_t particle_count = 0;
    std::size_t litter_count = 0;
    std::size_t vertex_count = 0;
    bool has_reached_limit = false;
  };

  void go_back_to(std::int64_t frame);
  void keep_checkpoint();
  void start();
  void replay();
  void step();
  void move(std::uint32_t emitter);
  void grow_older(std::uint32_t emitter, std::span<particles::Particle> run) const;
  /// `run` starts with particle number `first`.
  void mark_ended(std::uint32_t emitter, std::span<particles::Particle> run, std::size_t first);
  void bear(std::uint32_t emitter, std::uint32_t parent_number);
  void add(std::uint32_t emitter, const particles::Particle& particle);
  void remove_ended(std::uint32_t emitter);
  void renumber_parents(std::uint32_t emitter);
  [[nodiscard]] bool has_room_for(std::uint32_t emitter) const;
  [[nodiscard]] bool has_family_left(std::uint32_t emitter, std::size_t particle) const;

  const EffectData& data_;
  std::uint64_t seed_;
  Vec3 target_;
  std::vector<particles::Mover> movers_;  ///< In step with the emitters, as are the states.
  std::vector<EmitterState> states_;
  std::vector<std::uint32_t> new_numbers_;
  std::int64_t frame_ = -1;
  double time_ = 0;                 ///< In frames.
  std::size_t particle_count_ = 0;  ///< Without the root.
  std::size_t litter_count_ = 0;
  std::size_t vertex_count_ = 0;
  bool has_reached_limit_ = false;
  /// Motion blur and flow step back in every frame of a film, and must not start over each time.
  bool keeps_checkpoints_ = false;
  std::vector<Checkpoint> checkpoints_;  ///< The last two, in order.
};

}  // namespace spinney
