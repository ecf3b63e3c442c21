#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "spinney/core/math.hpp"
#include "spinney/core/units.hpp"

namespace spinney {

namespace detail {
struct EffectData;
class EffectSimulation;
}  // namespace detail

/// A tree of particle emitters with its textures, as `load_effect` reads it. It is immutable, and
/// copies share their memory.
class EffectModel {
 public:
  /// What its author gave it in the editor. Its particles may end sooner, or never.
  [[nodiscard]] Duration length() const;
  [[nodiscard]] std::size_t emitter_count() const;
  [[nodiscard]] std::size_t texture_count() const;

  /// What the file uses that is not played, and side files that could not be read.
  [[nodiscard]] std::span<const std::string> warnings() const;
  [[nodiscard]] std::span<const std::filesystem::path> side_files() const;
  /// As `Model::side_file_names`.
  [[nodiscard]] std::span<const std::string> side_file_names() const;

 private:
  friend struct detail::EffectData;
  EffectModel() = default;
  std::shared_ptr<const detail::EffectData> data_;
};

/// One playing of an effect, for `Scene::set_effect`. Its particles live in its node's space, and
/// depend only on the seed, the target and the time, however that time was reached. So going back
/// in time, or changing the seed or the target, costs as much as playing from the start.
class Effect {
 public:
  /// While this many live, no more are born.
  static constexpr std::size_t max_particles = 250'000;

  /// It starts out playing, at time 0, without looping.
  explicit Effect(EffectModel model, std::uint32_t seed = 0);
  Effect(Effect&& other) noexcept;
  Effect& operator=(Effect&& other) noexcept;
  ~Effect();

  /// Plays on from a pause, or from the start if it was stopped or has ended.
  void play();
  void pause();
  /// Takes it back to time 0, and shows nothing until `play` or `set_time`.
  void stop();

  /// Whether it starts over at the model's length.
  void set_loop(bool loops);
  /// Throws unless it is finite and not negative.
  void set_speed(double speed);
  void set_seed(std::uint32_t seed);
  /// Where attracted particles go, in its node's space. At first it is the file's.
  void set_target(const Vec3& target);
  /// Throws unless it is from 0 to ten minutes. If it plays, it plays on from there.
  void set_time(Duration time);

  /// The Logic stage calls this. One call moves it on by ten minutes at most.
  void advance(Duration elapsed);

  [[nodiscard]] const EffectModel& model() const { return model_; }
  [[nodiscard]] Duration time() const;
  /// It ends by itself once no particle lives or is still to be born, unless it loops.
  [[nodiscard]] bool is_playing() const { return state_ == State::playing; }
  /// Those that live now, drawn or not.
  [[nodiscard]] std::size_t particle_count() const;
  /// Whether any has gone unborn since time 0, for want of room.
  [[nodiscard]] bool has_reached_limit() const;

 private:
  friend class detail::EffectSimulation;
  enum class State : std::uint8_t { playing, paused, stopped };

  void seek(double frames);

  EffectModel model_;
  std::unique_ptr<detail::EffectSimulation> simulation_;
  double frames_ = 0;
  double speed_ = 1;
  State state_ = State::playing;
  bool loops_ = false;
};

}  // namespace spinney
