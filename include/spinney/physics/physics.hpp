#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "spinney/foliage/field.hpp"
#include "spinney/formats/model_pool.hpp"
#include "spinney/physics/character.hpp"
#include "spinney/scene/component.hpp"

// Link spinney::physics for these.

namespace spinney {

/// The first three are fitted to the model's bounds. A capsule lies along their longest side.
/// A compound is up to 64 convex hulls that follow a concave model.
enum class BodyShape : std::uint8_t { box, sphere, capsule, convex_hull, concave_mesh, compound };

/// Triangles in memory, or none.
using BodySource = std::variant<std::monostate, Model, Geometry>;

enum class BodyKind : std::uint8_t {
  dynamic,    ///< Forces move it, and it moves its node.
  fixed,      ///< Static. It may be put elsewhere, but pushes nothing on the way.
  kinematic,  ///< Its node moves it, and it pushes dynamic bodies.
};

/// A component, for `add_component`. Any member may be changed between frames, and so may its
/// node's transform. Vectors are in world space.
struct RigidBody {
  std::filesystem::path model{};
  /// Without a model or a source, a box of this size round the node's origin stands for one. In
  /// metres.
  Vec3 size{1};
  BodyShape shape = BodyShape::convex_hull;
  BodyKind kind = BodyKind::dynamic;
  double mass = 1;  ///< In kilograms.
  double friction = 0.6;
  double restitution = 0;
  bool upright = false;       ///< Contacts and impulses do not turn it, as suits a character.
  DVec3 velocity{0};          ///< In metres a second. Each step brings these two up to date.
  DVec3 angular_velocity{0};  ///< In radians a second.
  DVec3 impulse{0};  ///< In newton seconds. The next step applies these two, and zeroes them.
  DVec3 angular_impulse{0};
  BodySource source{};  ///< A `Model` or a `Geometry`, in place of `model`.
  /// In the node's own space. Without it, that of the triangles' volume, or the middle of a box, a
  /// sphere or a capsule. It does not change the moments of inertia.
  std::optional<DVec3> center_of_mass{};

  /// `offset` is from the centre of mass.
  void apply_impulse(const DVec3& more, const DVec3& offset = DVec3(0)) {
    impulse += more;
    angular_impulse += glm::cross(offset, more);
  }
};

/// Two things began to touch, or stopped.
struct Contact {
  Entity body{};                   ///< It is dynamic, or a character.
  Entity other{};                  ///< Another of those, any body, or a field's entity.
  std::optional<PlantId> plant{};  ///< Without it, a field means its ground.
  bool begins = true;
  /// These three are from when it began. The normal points toward `body`.
  DVec3 point{0};
  DVec3 normal{0};
  double impulse = 0;  ///< 0 for what a character walks into.
};

struct PhysicsOptions {
  DVec3 gravity{0, -9.81, 0};
  /// Steps run until they reach or pass the frame's time, and nodes are interpolated to that time.
  Duration step = seconds(1.0 / 120);
  int max_steps = 120;  ///< In a frame. Time past them is dropped.
};

/// Steps a scene's rigid bodies and characters in the Logic stage of `Engine::process`, against
/// each other and the ground and plants of its fields. That throws for one with a value out of
/// range, or whose model cannot be loaded. This is a handle: the scene keeps the simulation alive.
class Physics {
 public:
  /// Registers `RigidBody` and `CharacterController`, so once for each scene. Without a pool, it
  /// makes its own.
  explicit Physics(Scene& scene, const PhysicsOptions& options = {},
                   std::shared_ptr<ModelPool> models = {});

  /// Those of the last `Engine::process`, in order of time. An entity in one that ends may be gone.
  [[nodiscard]] std::span<const Contact> contacts() const;

  struct Usage {
    std::size_t shapes = 0;  ///< Bodies with one model, shape and scale share one.
    std::size_t cells = 0;   ///< Of fields, that have colliders now.
  };
  [[nodiscard]] Usage usage() const;

 private:
  class Simulation;
  std::shared_ptr<Simulation> simulation_;
};

}  // namespace spinney
