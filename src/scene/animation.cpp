#include "spinney/scene/animation.hpp"

#include <cmath>
#include <utility>

#include "core/choose.hpp"
#include "core/fail.hpp"
#include "scene/playback/mixer.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

using playback::Mixer;

template <class AnyScene>
auto& animator_at(AnyScene& scene, Entity entity, std::string_view function) {
  auto& data = SceneData::of(scene);
  auto* animator = data.animators.find(data.index_of(entity, function));
  if (animator == nullptr) {
    fail("{}: entity {} (\"{}\") is not the root of a model", function, entity.index(),
         scene.name(entity));
  }
  return *animator;
}

/// Runs `work` on the entity's mixer, with the function's name in front of any error.
template <class AnyScene, class Work>
auto with_mixer(AnyScene& scene, Entity entity, std::string_view function, const Work& work) {
  auto& mixer = animator_at(scene, entity, function).mixer();
  return with_place(function, [&] { return work(mixer); });
}

/// Likewise, for work after which the model may play.
void change_mixer(Scene& scene, Entity entity, std::string_view function,
                  FunctionRef<void(Mixer&)> work) {
  Animator& animator = animator_at(scene, entity, function);
  with_place(function, [&] { work(animator.mixer()); });
  if (!std::exchange(animator.is_listed, true)) SceneData::of(scene).playing.push_back(entity);
}

std::size_t find_sequence(const Mixer& mixer, const NameOrIndex& sequence) {
  return choose(sequence, mixer.sequences.names(), "sequence");
}

/// Runs `work` on a sequence's track, and poses the model.
void change_track(Scene& scene, Entity entity, const NameOrIndex& sequence,
                  std::string_view function, FunctionRef<void(Mixer&, playback::Track&)> work) {
  change_mixer(scene, entity, function, [&](Mixer& mixer) {
    playback::Track* track = mixer.find_track(find_sequence(mixer, sequence));
    if (track == nullptr) fail("sequence \"{}\" has no track: it is not playing", sequence.text());
    work(mixer, *track);
    mixer.apply(scene);
  });
}

void require_clips(const Mixer& mixer) {
  if (mixer.sequences.clip_names().empty()) fail("the model has no clips");
}

void check_speed(double speed) {
  if (!std::isfinite(speed)) fail("speed is {}, but must be finite", speed);
}

void check_weight(double weight) {
  if (!(weight >= 0 && weight <= 1e6)) fail("weight is {}, but must be from 0 to 1000000", weight);
}

void check_span(std::string_view name, Duration span) {
  if (!std::isfinite(span.in_seconds()) || span < Duration()) {
    fail("{} is {} s, but must be finite and not negative", name, span.in_seconds());
  }
}

void check_time(Duration time) {
  if (std::isnan(time.in_seconds())) fail("the time is not a number");
}

void start_track(Scene& scene, Mixer& mixer, const NameOrIndex& sequence,
                 const PlayOptions& options, Mixer::Others others) {
  check_speed(options.speed);
  check_span("transition", options.transition);
  check_weight(options.weight);
  if (options.synchronized && options.mode != PlayMode::loop) {
    fail("only a track that loops can be synchronized");
  }
  require_clips(mixer);
  mixer.play(scene, find_sequence(mixer, sequence), options, others);
  mixer.apply(scene);
}

}  // namespace

void animate(Scene& scene, Entity entity, const NameOrIndex& sequence, const PlayOptions& options) {
  change_mixer(scene, entity, "animate", [&](Mixer& mixer) {
    start_track(scene, mixer, sequence, options, Mixer::Others::fade_out);
  });
}

void stop_animation(Scene& scene, Entity entity) {
  animator_at(scene, entity, "stop_animation").mixer().set_stopped(true);
}

void resume_animation(Scene& scene, Entity entity) {
  change_mixer(scene, entity, "resume_animation", [](Mixer& mixer) { mixer.set_stopped(false); });
}

void advance_animation(Scene& scene, Entity entity, Duration elapsed) {
  change_mixer(scene, entity, "advance_animation", [&](Mixer& mixer) {
    check_span("elapsed", elapsed);
    mixer.advance(scene, entity, elapsed);
  });
}

void set_animation_time(Scene& scene, Entity entity, Duration time) {
  with_mixer(scene, entity, "set_animation_time", [&](Mixer& mixer) {
    check_time(time);
    mixer.show({}, time);
    mixer.apply(scene);
  });
}

void set_animation_time(Scene& scene, Entity entity, Duration time, const NameOrIndex& sequence) {
  with_mixer(scene, entity, "set_animation_time", [&](Mixer& mixer) {
    check_time(time);
    mixer.show(find_sequence(mixer, sequence), time);
    mixer.apply(scene);
  });
}

AnimationState animation_state(const Scene& scene, Entity entity) {
  return animator_at(scene, entity, "animation_state").mixer().state();
}

std::size_t sequence_count(const Scene& scene, Entity entity) {
  return animator_at(scene, entity, "sequence_count").mixer().sequences.names().size();
}

std::size_t sequence_of_clip(const Scene& scene, Entity entity, const NameOrIndex& clip) {
  return with_mixer(scene, entity, "sequence_of_clip", [&](const Mixer& mixer) {
    return mixer.sequences.sequence_of_clip(choose(clip, mixer.sequences.clip_names(), "clip"));
  });
}

std::size_t add_sequences(Scene& scene, Entity entity, const Model& model) {
  return with_mixer(scene, entity, "add_sequences",
                    [&](Mixer& mixer) { return mixer.add_clips_of(model); });
}

std::size_t cut_sequence(Scene& scene, Entity entity, Duration first, Duration last,
                         const NameOrIndex& sequence) {
  return with_mixer(scene, entity, "cut_sequence", [&](Mixer& mixer) {
    require_clips(mixer);
    return mixer.sequences.cut(find_sequence(mixer, sequence), first, last);
  });
}

void add_track(Scene& scene, Entity entity, const NameOrIndex& sequence,
               const PlayOptions& options) {
  change_mixer(scene, entity, "add_track", [&](Mixer& mixer) {
    start_track(scene, mixer, sequence, options, Mixer::Others::stay);
  });
}

void remove_track(Scene& scene, Entity entity, const NameOrIndex& sequence, Duration fade) {
  change_track(scene, entity, sequence, "remove_track", [&](Mixer&, playback::Track& track) {
    check_span("fade", fade);
    fade_out(track, fade);
  });
}

void set_track_weight(Scene& scene, Entity entity, const NameOrIndex& sequence, double weight,
                      Duration fade) {
  change_track(scene, entity, sequence, "set_track_weight", [&](Mixer&, playback::Track& track) {
    check_weight(weight);
    check_span("fade", fade);
    track.weight.head_for(weight, fade);
  });
}

void set_track_speed(Scene& scene, Entity entity, const NameOrIndex& sequence, double speed) {
  change_track(scene, entity, sequence, "set_track_speed", [&](Mixer&, playback::Track& track) {
    check_speed(speed);
    track.playhead.set_speed(speed);
  });
}

void set_track_time(Scene& scene, Entity entity, const NameOrIndex& sequence, Duration time) {
  change_track(scene, entity, sequence, "set_track_time",
               [&](Mixer& mixer, playback::Track& track) {
                 check_time(time);
                 mixer.seek(track, time);
               });
}

void set_track_mask(Scene& scene, Entity entity, const NameOrIndex& sequence,
                    const AnimationMask& mask) {
  change_track(scene, entity, sequence, "set_track_mask",
               [&](Mixer& mixer, playback::Track& track) { track.mask = mixer.rig.mask_of(mask); });
}

std::vector<TrackState> animation_tracks(const Scene& scene, Entity entity) {
  const Mixer& mixer = animator_at(scene, entity, "animation_tracks").mixer();
  std::vector<TrackState> states;
  for (const playback::Track& track : mixer.tracks()) {
    const playback::Playhead& playhead = track.playhead;
    states.push_back({track.sequence, mixer.sequences.names()[track.sequence], playhead.time(),
                      playhead.length(), playhead.speed(), track.weight.value(), track.layer,
                      playhead.has_ended(), track.is_fading_out});
  }
  return states;
}

void add_animation_event(Scene& scene, Entity entity, const NameOrIndex& sequence, Duration time,
                         std::string name) {
  with_mixer(scene, entity, "add_animation_event", [&](Mixer& mixer) {
    const std::size_t number = find_sequence(mixer, sequence);
    const Duration length = mixer.sequences.length(number);
    if (!(time >= Duration() && time <= length + playback::Sequences::slack)) {
      fail("{:g} s is not within sequence {}, which ends at {:g} s", time.in_seconds(), number,
           length.in_seconds());
    }
    mixer.add_marker(number, {std::min(time, length).in_seconds(), std::move(name)});
  });
}

std::span<const AnimationEvent> animation_events(const Scene& scene, Entity entity) {
  return animator_at(scene, entity, "animation_events").mixer().events();
}

void set_root_motion(Scene& scene, Entity entity, const RootMotionOptions& options) {
  with_mixer(scene, entity, "set_root_motion", [&](Mixer& mixer) {
    const SceneData& data = SceneData::of(scene);
    if (options.carrier &&
        !data.hierarchy.is_within(entity.index(), data.index_of(options.carrier, "carrier"))) {
      fail("the carrier, entity {}, is not above the model", options.carrier.index());
    }
    mixer.set_root_motion(options);
    mixer.apply(scene);
  });
}

void remove_root_motion(Scene& scene, Entity entity) {
  with_mixer(scene, entity, "remove_root_motion", [&](Mixer& mixer) {
    mixer.set_root_motion({});
    mixer.apply(scene);
  });
}

RootMotion root_motion(const Scene& scene, Entity entity) {
  return animator_at(scene, entity, "root_motion").mixer().root_motion();
}

}  // namespace spinney
