#include "spinney/effects/effect.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "effects/simulation.hpp"

namespace spinney {

EffectModel EffectData::seal(EffectData data) {
  EffectModel model;
  model.data_ = std::make_shared<const EffectData>(std::move(data));
  return model;
}

Duration EffectModel::length() const { return data_->length; }
std::size_t EffectModel::emitter_count() const { return data_->emitters.size() - 1; }
std::size_t EffectModel::texture_count() const { return data_->texture_count; }
std::span<const std::string> EffectModel::warnings() const { return data_->warnings; }
std::span<const std::filesystem::path> EffectModel::side_files() const {
  return data_->side_files.paths;
}
std::span<const std::string> EffectModel::side_file_names() const {
  return data_->side_files.names;
}

Effect::Effect(EffectModel model, std::uint32_t seed)
    : model_(std::move(model)),
      simulation_(std::make_unique<EffectSimulation>(EffectData::of(model_), seed)) {
  seek(0);
}

Effect::Effect(Effect&& other) noexcept = default;
Effect& Effect::operator=(Effect&& other) noexcept = default;
Effect::~Effect() = default;

void Effect::play() {
  if (std::exchange(state_, State::playing) == State::stopped) seek(0);
}

void Effect::pause() {
  if (state_ == State::playing) state_ = State::paused;
}

void Effect::stop() {
  state_ = State::stopped;
  frames_ = 0;
  simulation_->clear();
}

void Effect::set_loop(bool loops) { loops_ = loops; }

void Effect::set_speed(double speed) {
  if (!std::isfinite(speed) || speed < 0) {
    fail("Effect::set_speed: the speed is {}, but must be 0 or more", speed);
  }
  speed_ = speed;
}

void Effect::set_seed(std::uint32_t seed) { simulation_->set_seed(seed); }

void Effect::set_target(const Vec3& target) {
  if (!is_finite(target)) fail("Effect::set_target: the target is not finite");
  simulation_->set_target(target);
}

void Effect::set_time(Duration time) {
  if (!(time >= Duration() && time <= limits::effect_time)) {
    fail("Effect::set_time: the time is {} s, but must be from 0 to {} s", time.in_seconds(),
         limits::effect_time.in_seconds());
  }
  if (state_ == State::stopped) state_ = State::paused;
  seek(time.in_frames());
}

void Effect::advance(Duration elapsed) {
  const double frames = elapsed.in_frames() * speed_;
  if (state_ != State::playing || !(frames > 0)) return;
  seek(frames_ + std::min(frames, limits::effect_time.in_frames()));
  if (!loops_ && simulation_->has_ended()) state_ = State::stopped;
}

Duration Effect::time() const { return frames(frames_); }
std::size_t Effect::particle_count() const { return simulation_->particle_count(); }
bool Effect::has_reached_limit() const { return simulation_->has_reached_limit(); }

void Effect::seek(double frames) {
  // A time that is a hair short of the end stands for the end.
  constexpr double hair = 1e-6;
  const double length = model_.length().in_frames();
  frames_ = loops_ ? std::max(0.0, std::fmod(frames + hair, length) - hair) : frames;
  simulation_->seek(frames_);
}

}  // namespace spinney
