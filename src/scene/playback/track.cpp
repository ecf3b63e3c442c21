#include "scene/playback/track.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace spinney::playback {

void Fade::head_for(double goal, Duration time) {
  goal_ = goal;
  left_ = time;
  if (is_over()) value_ = goal;
}

void Fade::advance(Duration elapsed) {
  const double before = value_;
  const Duration spent = std::min(elapsed, left_);
  // The frames of a fade rarely add up to its length exactly.
  const bool ends = left_ - spent < seconds(1e-9);
  value_ = ends ? goal_ : std::lerp(value_, goal_, spent / left_);
  left_ = ends ? Duration() : left_ - spent;
  mean_ = std::lerp(value_, std::midpoint(before, value_), spent / elapsed);
}

Playhead::Playhead(PlayMode mode, Duration length, double speed)
    : mode_(mode),
      length_(length.in_seconds()),
      speed_(speed),
      position_(speed < 0 ? length_ : 0) {}

Duration Playhead::time_at(double position) const {
  return seconds(position > length_ ? 2 * length_ - position : position);
}

void Playhead::seek(Duration time) {
  const double held = std::clamp(time.in_seconds(), 0.0, length_);
  position_ = position_ > length_ && held > 0 ? 2 * length_ - held : held;
  is_fresh_ = true;
  has_ended_ = false;
}

void Playhead::set_speed(double speed) {
  speed_ = speed;
  has_ended_ = has_ended_ && is_at_end();
}

void Playhead::lengthen(Duration length) {
  if (position_ > length_) position_ += 2 * (length.in_seconds() - length_);
  length_ = length.in_seconds();
}

void Playhead::move(double distance) {
  stride_ = {.from = position_, .to = position_};
  if (has_ended_ || distance == 0) return;
  const double reached = position_ + distance;
  if (mode_ == PlayMode::once) {
    position_ = std::clamp(reached, 0.0, length_);
    stride_.ends = has_ended_ = is_at_end();
  } else if (period() > 0 && std::isfinite(reached / period())) {
    position_ = std::fmod(reached, period());
    if (position_ < 0) position_ += period();
    stride_.wraps = std::round((reached - position_) / period());
  }
  stride_.to = position_;
  stride_.distance = distance;
  stride_.includes_start = std::exchange(is_fresh_, false);
}

// It goes by the stored positions and not the distance, so rounding cannot make two frames both
// pass a marker, or neither.
std::vector<double> Playhead::passes_of(double position, bool includes_start) const {
  constexpr double most_passes = 256;  // A long pause must not fill the memory.
  const double sign = stride_.distance < 0 ? -1 : 1;
  const double past_from = sign * (stride_.from - position);
  const double past_to = sign * (stride_.to - position);
  const double first = past_from > 0 || (past_from == 0 && !includes_start) ? 1 : 0;
  const double count = sign * stride_.wraps + (past_to >= 0 ? 1 : 0) - first;
  std::vector<double> shares(static_cast<std::size_t>(std::clamp(count, 0.0, most_passes)));
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double way = (first + static_cast<double>(i)) * period() - past_from;
    shares[i] = std::clamp(way / std::abs(stride_.distance), 0.0, 1.0);
  }
  return shares;
}

void Playhead::add_events(std::span<const Marker> markers, const AnimationEvent& like,
                          Duration elapsed, std::vector<AnimationEvent>& events) const {
  if (stride_.distance == 0) return;
  const auto add = [&](AnimationEventKind kind, const std::string& name, double share) {
    events.push_back({kind, name, like.sequence, like.weight, elapsed * share});
  };
  const auto add_passes = [&](double position, AnimationEventKind kind, const std::string& name) {
    if (like.weight == 0) return;
    const bool includes_start = stride_.includes_start && kind == AnimationEventKind::marker;
    for (const double share : passes_of(position, includes_start)) add(kind, name, share);
  };
  for (const auto& [time, name] : markers) {
    add_passes(time, AnimationEventKind::marker, name);
    if (mode_ == PlayMode::ping_pong && time > 0 && time < length_) {
      add_passes(period() - time, AnimationEventKind::marker, name);
    }
  }
  if (mode_ != PlayMode::once) add_passes(0, AnimationEventKind::loop, {});
  if (mode_ == PlayMode::ping_pong) add_passes(length_, AnimationEventKind::loop, {});
  if (stride_.ends) {
    add(AnimationEventKind::end, {}, std::min((stride_.to - stride_.from) / stride_.distance, 1.0));
  }
}

}  // namespace spinney::playback
