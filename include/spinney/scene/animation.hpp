#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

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
// A sequence that plays is a track, with a time, a speed, a weight, a layer and a mask of its own.
// The tracks of one layer are averaged by weight, each for what its clip animates. Where their
// weights sum to less than 1, the lower layers make up the rest, and last the starting pose.
//
// A node that some clip touches, but none that plays, is at its starting pose. Nodes that no clip
// touches are yours to move. Every function throws for an entity that is not such a root, and for
// an unknown sequence or clip, with the list of those that exist.

namespace spinney {

enum class PlayMode : std::uint8_t {
  loop,
  ping_pong,
  once,
};

/// The part of a model that a track moves. Each name stands for the nodes of that name and all
/// under them, and the nearest named node above a node decides.
struct AnimationMask {
  /// Without any, the whole model, with its materials, lights and cameras.
  std::vector<std::string> include{};
  std::vector<std::string> exclude{};
};

struct PlayOptions {
  PlayMode mode = PlayMode::loop;
  double speed = 1;       ///< If it is negative, the sequence plays from its end.
  Duration transition{};  ///< Over which its weight rises from 0.
  double weight = 1;      ///< Not negative.
  int layer = 0;          ///< A higher one covers a lower one.
  AnimationMask mask{};
  /// The synchronized tracks of a model all loop in step, at the weighted mean of their loops a
  /// second, so that a walk and a run put the same foot down. A new one joins where the others are.
  bool synchronized = false;
};

/// Plays a sequence from its start, in place of the other tracks of its layer. Over the transition
/// those fade out, and go on playing as they do. If nothing plays, the present pose fades out.
void animate(Scene& scene, Entity entity, const NameOrIndex& sequence = 0,
             const PlayOptions& options = {});

/// Holds the present pose, until `resume_animation`, `animate` or `add_track`.
void stop_animation(Scene& scene, Entity entity);
void resume_animation(Scene& scene, Entity entity);

/// Moves one model's time on, as `Engine::process` does for all. Throws if `elapsed` is negative.
void advance_animation(Scene& scene, Entity entity, Duration elapsed);

/// Poses the model at once, held at the sequence's ends, and ends any transition. If it plays, it
/// plays on from there. The first sets the time of the main track, which is the oldest of the
/// lowest layer. The second makes a sequence the only track.
void set_animation_time(Scene& scene, Entity entity, Duration time);
void set_animation_time(Scene& scene, Entity entity, Duration time, const NameOrIndex& sequence);

/// Of the main track.
struct AnimationState {
  std::size_t sequence = 0;
  Duration time{};
  Duration length{};        ///< Of that sequence.
  bool is_playing = false;  ///< Whether any track plays or fades.
};

[[nodiscard]] AnimationState animation_state(const Scene& scene, Entity entity);
[[nodiscard]] std::size_t sequence_count(const Scene& scene, Entity entity);

/// The sequence that is this clip. Clips count from 0, and those that are added follow the file's.
[[nodiscard]] std::size_t sequence_of_clip(const Scene& scene, Entity entity,
                                           const NameOrIndex& clip);

/// Adds another model's clips, for the nodes, lights, cameras and animated materials of the same
/// names, and returns the sequence of the first. Throws if they animate nothing here.
std::size_t add_sequences(Scene& scene, Entity entity, const Model& model);

/// Adds the part of a sequence from `first` to `last`, and returns its number. Throws unless that
/// range lies within the sequence.
std::size_t cut_sequence(Scene& scene, Entity entity, Duration first, Duration last,
                         const NameOrIndex& sequence = 0);

// Tracks go by their sequences, so a sequence has one at most, apart from those that fade out.

/// Plays a sequence from its start, beside the other tracks. One that it has already fades out.
void add_track(Scene& scene, Entity entity, const NameOrIndex& sequence,
               const PlayOptions& options = {});

/// These throw if the sequence has no track. None restarts it, and all pose the model at once.
void remove_track(Scene& scene, Entity entity, const NameOrIndex& sequence, Duration fade = {});
void set_track_weight(Scene& scene, Entity entity, const NameOrIndex& sequence, double weight,
                      Duration fade = {});
void set_track_speed(Scene& scene, Entity entity, const NameOrIndex& sequence, double speed);
void set_track_time(Scene& scene, Entity entity, const NameOrIndex& sequence, Duration time);
void set_track_mask(Scene& scene, Entity entity, const NameOrIndex& sequence,
                    const AnimationMask& mask);

struct TrackState {
  std::size_t sequence = 0;
  std::string name{};  ///< Of the sequence. One that is not a clip has none.
  Duration time{};
  Duration length{};
  double speed = 1;
  double weight = 1;  ///< As far as any fade has come.
  int layer = 0;
  bool has_ended = false;      ///< It has played once, and holds its last pose.
  bool is_fading_out = false;  ///< It goes when its weight reaches 0.
};

/// By layer from the lowest, and then from the oldest.
[[nodiscard]] std::vector<TrackState> animation_tracks(const Scene& scene, Entity entity);

enum class AnimationEventKind : std::uint8_t {
  marker,  ///< From `add_animation_event`.
  loop,    ///< The track started again, or turned back.
  end,     ///< It played once, to its end.
};

struct AnimationEvent {
  AnimationEventKind kind = AnimationEventKind::marker;
  std::string name{};  ///< Of a marker.
  std::size_t sequence = 0;
  double weight = 1;  ///< Of the track. Of two blended footsteps, sound the heavier.
  Duration offset{};  ///< From the start of the frame.
};

/// Marks a time of a sequence, for this copy of the model. Throws unless it is within the sequence.
void add_animation_event(Scene& scene, Entity entity, const NameOrIndex& sequence, Duration time,
                         std::string name);

/// What the tracks passed in the last frame, in order of time. A track of no weight passes only
/// its end, and setting a time passes nothing. The view lives until the next frame.
[[nodiscard]] std::span<const AnimationEvent> animation_events(const Scene& scene, Entity entity);

struct RootMotionOptions {
  /// The name of the node whose travel it is, such as the hips. If it is empty, the highest node
  /// whose translation a clip animates.
  std::string node{};
  bool vertical = false;  ///< Whether travel along the model's y counts too.
  bool turns = true;      ///< Whether turning about that axis does.
  /// Whether the travel moves the model. If not, read `root_motion` and move it yourself.
  bool moves = true;
  Entity carrier{};  ///< A node above the root, to move in the root's place.
};

/// Takes a node's travel out of the clips, which then play on the spot, and gives it to the model.
void set_root_motion(Scene& scene, Entity entity, const RootMotionOptions& options = {});
void remove_root_motion(Scene& scene, Entity entity);

struct RootMotion {
  DVec3 translation{0};  ///< Of the root, in world space.
  Angle turn{};          ///< About the root's +y, after the translation.
};

/// The travel of the last frame, blended as the pose is.
[[nodiscard]] RootMotion root_motion(const Scene& scene, Entity entity);

}  // namespace spinney
