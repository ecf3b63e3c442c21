#include "scene/playback/mixer.hpp"

#include <algorithm>

#include "core/stable_sort.hpp"

namespace spinney::playback {
namespace {

bool stays(const Track& track) { return !track.is_fading_out; }

/// Those of no length have no pace to share.
bool keeps_step(const Track& track) {
  return track.is_synchronized && track.playhead.length() > Duration();
}

void put_in_step(Track& track, const Track& leader) {
  const double phase = leader.playhead.time() / leader.playhead.length();
  track.playhead.seek(track.playhead.length() * phase);
}

}  // namespace

void fade_out(Track& track, Duration time) {
  track.is_fading_out = true;
  track.weight.head_for(0, time);
}

Mixer::Mixer(const Model& model, ModelParts parts) : rig(model, std::move(parts)) {
  list_new_clips();
}

void Mixer::list_new_clips() {
  for (const BoundClip& bound : rig.clips().subspan(sequences.clip_names().size())) {
    sequences.add_clip(bound.clip->name, bound.clip->length);
  }
}

std::size_t Mixer::add_clips_of(const Model& other) {
  const std::size_t first = sequences.names().size();
  rig.add_clips_of(other);
  list_new_clips();
  for (Track& track : tracks_) track.playhead.lengthen(sequences.length(track.sequence));
  return first;
}

void Mixer::play(const Scene& scene, std::size_t sequence, const PlayOptions& options,
                 Others others) {
  Track track = {.sequence = sequence,
                 .playhead = {options.mode, sequences.length(sequence), options.speed},
                 .weight = Fade(0),
                 .layer = options.layer,
                 .mask = rig.mask_of(options.mask),
                 .is_synchronized = options.synchronized};
  if (const auto leader = std::ranges::find_if(tracks_, keeps_step);
      keeps_step(track) && leader != tracks_.end()) {
    put_in_step(track, *leader);
  }
  Duration fade = options.transition;
  if (others == Others::fade_out && !is_playing()) {
    // The user may have moved the nodes since they were posed, so the scene's pose is what fades.
    held_pose_ = rig.rest();
    std::ranges::copy(blender_.pose().numbers, held_pose_.numbers.begin());
    rig.read_nodes(scene, held_pose_);
    held_share_ = Fade(1);
    held_share_.head_for(0, std::exchange(fade, {}));
  } else if (others == Others::fade_out && fade == Duration() &&
             std::ranges::count(tracks_, track.layer, &Track::layer) == std::ssize(tracks_)) {
    held_share_.finish();  // Unless a track of another layer is still fading in from it.
  }
  for (Track& other : tracks_) {
    if ((others == Others::fade_out && other.layer == track.layer) ||
        (other.sequence == sequence && stays(other))) {
      fade_out(other, fade);
    }
  }
  track.weight.head_for(options.weight, fade);
  const auto place = std::ranges::upper_bound(tracks_, track.layer, {}, &Track::layer);
  tracks_.insert(place, std::move(track));
  is_stopped_ = false;
}

Track* Mixer::find_track(std::size_t sequence) {
  const auto found = std::ranges::find_if(
      tracks_, [&](const Track& track) { return track.sequence == sequence && stays(track); });
  return found != tracks_.end() ? &*found : nullptr;
}

void Mixer::seek(Track& track, Duration time) {
  track.playhead.seek(time);
  for (Track& other : tracks_) {
    if (&other != &track && keeps_step(other) && keeps_step(track)) put_in_step(other, track);
  }
}

void Mixer::show(std::optional<std::size_t> sequence, Duration time) {
  if (rig.clips().empty()) return;
  is_stopped_ = !is_playing();
  held_share_.finish();
  for (Track& track : tracks_) track.weight.finish();
  drop_faded_tracks();
  if (tracks_.empty()) tracks_.push_back({0, {PlayMode::loop, sequences.length(0), 1}});
  if (sequence) {
    Playhead playhead = tracks_[0].playhead;
    if (tracks_[0].sequence != *sequence) {
      playhead = {playhead.mode(), sequences.length(*sequence), playhead.speed()};
    }
    tracks_.assign(1, {*sequence, playhead});
  }
  seek(tracks_[0], time);
}

void Mixer::add_marker(std::size_t sequence, Marker marker) {
  markers_[sequence].push_back(std::move(marker));
}

void Mixer::set_root_motion(const std::optional<RootMotionOptions>& options) {
  splitter_ = options ? std::optional(RootMotionSplitter(rig, *options)) : std::nullopt;
  root_motion_ = {};
}

void Mixer::drop_faded_tracks() {
  // Each new cross-fade starts the old ones again, so they might never reach 0.
  constexpr double least_weight = 1e-6;
  std::erase_if(tracks_, [](const Track& track) {
    return track.is_fading_out && track.weight.value() < least_weight;
  });
}

double Mixer::loops_a_second() const {
  // So that tracks that all have no weight still run, at their plain mean.
  constexpr double least_weight = 1e-30;
  double sum = 0;
  double total = 0;
  for (const Track& track : tracks_) {
    if (!keeps_step(track)) continue;
    const double weight = std::max(track.weight.mean(), least_weight);
    sum += weight * track.playhead.speed() / track.playhead.length().in_seconds();
    total += weight;
  }
  return total > 0 ? sum / total : 0;
}

void Mixer::advance(Scene& scene, Entity root, Duration elapsed) {
  step(elapsed);
  finish_step(scene, root);
}

void Mixer::step(Duration elapsed) {
  events_.clear();
  root_motion_ = {};
  has_moved_ = is_playing() && elapsed != Duration();
  if (!has_moved_) return;
  held_share_.advance(elapsed);
  for (Track& track : tracks_) track.weight.advance(elapsed);
  const double loops = loops_a_second();
  for (Track& track : tracks_) {
    Playhead& playhead = track.playhead;
    const double speed =
        keeps_step(track) ? loops * playhead.length().in_seconds() : playhead.speed();
    playhead.move(elapsed.in_seconds() * speed);
    const auto markers = markers_.find(track.sequence);
    playhead.add_events(markers != markers_.end() ? markers->second : std::span<const Marker>(),
                        {.sequence = track.sequence, .weight = track.weight.mean()}, elapsed,
                        events_);
  }
  stable_sort_by(events_, &AnimationEvent::offset);
  if (splitter_) {
    const Travel travel = blend_travel(rig, sequences, tracks_, *splitter_);
    const double share = 1 - held_share_.mean();
    travel_ = {travel.offset * share, travel.yaw * share};
  }
  blend();
}

void Mixer::finish_step(Scene& scene, Entity root) {
  if (!has_moved_) return;
  if (splitter_) root_motion_ = splitter_->apply(scene, root, travel_);
  if (has_posed_) rig.write(scene, blender_.pose());
}

void Mixer::apply(Scene& scene) {
  blend();
  if (has_posed_) rig.write(scene, blender_.pose());
}

void Mixer::blend() {
  has_posed_ = has_posed_ || !tracks_.empty();
  if (!has_posed_) return;
  drop_faded_tracks();
  Pose& pose = blender_.blend(rig, sequences, tracks_, splitter_ ? &*splitter_ : nullptr);
  if (held_share_.value() > 0) mix_in(pose, held_pose_, held_share_.value());
}

bool Mixer::is_playing() const {
  const auto moves = [](const Track& track) {
    return !track.playhead.has_ended() || !track.weight.is_over();
  };
  return !is_stopped_ && (!held_share_.is_over() || std::ranges::any_of(tracks_, moves));
}

AnimationState Mixer::state() const {
  const auto main = std::ranges::find_if(tracks_, stays);
  if (main == tracks_.end()) return {0, {}, sequences.length(0), is_playing()};
  return {main->sequence, main->playhead.time(), main->playhead.length(), is_playing()};
}

}  // namespace spinney::playback
