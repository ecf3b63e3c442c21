#pragma once

#include <cstddef>
#include <cstdint>

#include "spinney/assets/model.hpp"
#include "spinney/core/name_or_index.hpp"
#include "spinney/scene/scene.hpp"

// Plays the clips of a model, given the root that `instantiate` or `load_animated` returned. Time
// moves in the Logic stage of `Engine::process`, before any component of yours.
//
// Sequences are a view of the clips. Sequence 0 is all of them end to end, each starting one frame
// after the last ends; 1, 2 and so on are the file's clips; those that are added or cut follow. A
// sequence can be named by its clip's name.
//
// A node that some clip touches, but not the one that plays, is at its starting pose. Nodes that no
// clip touches are yours to move. Every function throws for an entity that is not such a root, and
// for an unknown sequence or clip, with the list of those that exist.

namespace spinney {

enum class PlayMode : std::uint8_t {
  loop,
  ping_pong,
  once,
};

struct PlayOptions {
  PlayMode mode = PlayMode::loop;
  double speed = 1;       ///< If it is negative, the sequence plays from its end.
  Duration transition{};  ///< Over which the present pose gives way to the sequence.
};

/// Plays a sequence from its start.
void animate(Scene& scene, Entity entity, const NameOrIndex& sequence = 0,
             const PlayOptions& options = {});

/// Holds the present pose.
void stop_animation(Scene& scene, Entity entity);

/// Poses the model at once, held at the sequence's ends, and ends any transition. If it plays, it
/// plays on from there.
void set_animation_time(Scene& scene, Entity entity, Duration time);
void set_animation_time(Scene& scene, Entity entity, Duration time, const NameOrIndex& sequence);

struct AnimationState {
  std::size_t sequence = 0;
  Duration time{};
  Duration length{};  ///< Of that sequence.
  bool is_playing = false;
};

[[nodiscard]] AnimationState animation_state(const Scene& scene, Entity entity);
[[nodiscard]] std::size_t sequence_count(const Scene& scene, Entity entity);

/// The sequence that is this clip. Clips count from 0, and those that are added follow the file's.
[[nodiscard]] std::size_t sequence_of_clip(const Scene& scene, Entity entity,
                                           const NameOrIndex& clip);

/// Adds another model's clips, for the nodes of the same names, and returns the sequence of the
/// first. Throws if it has no clip that moves any node here.
std::size_t add_sequences(Scene& scene, Entity entity, const Model& model);

/// Adds the part of a sequence from `first` to `last`, and returns its number. Throws unless that
/// range lies within the sequence.
std::size_t cut_sequence(Scene& scene, Entity entity, Duration first, Duration last,
                         const NameOrIndex& sequence = 0);

}  // namespace spinney
