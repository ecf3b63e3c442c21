#include "spinney/physics/physics.hpp"

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "physics/body.hpp"
#include "physics/bullet_world.hpp"
#include "physics/character.hpp"
#include "physics/land.hpp"

namespace spinney {

using namespace physics;

class Physics::Simulation {
 public:
  Simulation(const PhysicsOptions& options, std::shared_ptr<ModelPool> models)
      : options_(options), shapes_(std::move(models)) {
    world_.setGravity(to_bullet(options.gravity));
  }

  void run_frame(Scene& scene, Duration elapsed) {
    contacts_.clear();
    take_changes(scene);
    take_characters(scene);
    if (elapsed > Duration()) run_steps(scene, std::min(elapsed / options_.step, 1e15));
    const double share = 1 - lead();
    for (auto& [entity, body] : bodies_) {
      body.publish(scene, *find_component<RigidBody>(scene, entity), share);
    }
    for (auto& [entity, character] : characters_) {
      character.publish(scene, *find_component<CharacterController>(scene, entity), share);
    }
  }

  [[nodiscard]] std::span<const Contact> contacts() const { return contacts_; }
  [[nodiscard]] Usage usage() const { return {shapes_.count(), land_.cell_count()}; }

 private:
  /// Each is an entity, and the number of its `Identity`.
  using Pair = std::array<std::pair<Entity, std::uint64_t>, 2>;

  void take_changes(Scene& scene) {
    bool may_lose_support =
        std::erase_if(bodies_, [&](const auto& entry) {
          const RigidBody* component =
              scene.contains(entry.first) ? find_component<RigidBody>(scene, entry.first) : nullptr;
          return component == nullptr ||
                 !entry.second.suits(*component, pose_of(scene, entry.first));
        }) > 0;
    for (const Entity entity : component_owners<RigidBody>(scene)) {
      RigidBody& component = *find_component<RigidBody>(scene, entity);
      const Transform pose = pose_of(scene, entity);
      try {
        Body& body =
            bodies_.try_emplace(entity, world_, shapes_, entity, component, pose).first->second;
        may_lose_support |= body.take_changes(component, pose);
      } catch (const Error& error) {
        rethrow_at(
            fmt::format("the RigidBody of entity {} (\"{}\")", entity.index(), scene.name(entity)),
            error);
      }
    }
    shapes_.drop_unused();
    if (!may_lose_support) return;
    for (auto& [entity, body] : bodies_) body.wake();
  }

  void take_characters(Scene& scene) {
    std::erase_if(characters_, [&](const auto& entry) {
      return !scene.contains(entry.first) ||
             find_component<CharacterController>(scene, entry.first) == nullptr;
    });
    for (const Entity entity : component_owners<CharacterController>(scene)) {
      const CharacterController& component = *find_component<CharacterController>(scene, entity);
      try {
        if (bodies_.contains(entity)) fail("the entity has a RigidBody too, but takes only one");
        Character::check(component);
      } catch (const Error& error) {
        rethrow_at(fmt::format("the CharacterController of entity {} (\"{}\")", entity.index(),
                               scene.name(entity)),
                   error);
      }
      const DVec3 feet = scene.world_matrix(entity)[3];
      characters_.try_emplace(entity, world_, entity, component, feet)
          .first->second.take_changes(component, feet);
    }
  }

  /// Without the rounding that frames of whole steps leave in it.
  [[nodiscard]] double lead() const { return lead_ < 1e-6 ? 0 : lead_; }

  /// Until the simulation reaches or passes the end of a frame that is so many steps long.
  void run_steps(Scene& scene, double frame) {
    const double step = options_.step.in_seconds();
    const double due = frame - lead_;
    const double whole = std::max(std::ceil(due - 1e-6), 0.0);
    lead_ = whole - due;
    const double kept = std::clamp<double>(frame, 1e-9, options_.max_steps);
    for (auto& [entity, body] : bodies_) body.begin_frame(kept);
    for (auto left = static_cast<int>(std::min<double>(whole, options_.max_steps)); left > 0;
         --left) {
      prepare_step(scene, 1 + (lead() - (left - 1)) / kept);
      world_.stepSimulation(step, 0);
      for (Body* body : dynamic_) body->keep_above(land_);
      for (auto& [entity, character] : characters_) character.step(land_, step);
      note_contacts();
    }
  }

  void prepare_step(Scene& scene, double share_of_frame) {
    dynamic_.clear();
    reaches_.clear();
    for (auto& [entity, body] : bodies_) {
      body.begin_step(share_of_frame);
      if (!body.is_dynamic()) continue;
      dynamic_.push_back(&body);
      reaches_.push_back(body.reach(options_.step.in_seconds()));
    }
    for (const auto& [entity, character] : characters_) {
      reaches_.push_back(character.reach(options_.step.in_seconds()));
    }
    if (!land_.update(scene, reaches_)) return;
    for (Body* body : dynamic_) body->wake();
  }

  static Pair pair_of(const Identity& first, const Identity& second) {
    return {{{first.entity, first.number}, {second.entity, second.number}}};
  }

  /// Points stay in a manifold until they are about 2 cm apart, which keeps a rolling body in
  /// touch.
  void add_touches(const btPersistentManifold& manifold, std::map<Pair, Contact>& now) const {
    const Identity* first = &identity_of(*manifold.getBody0());
    const Identity* second = &identity_of(*manifold.getBody1());
    const auto rank = [](const btCollisionObject& body) {
      const Identity& identity = identity_of(body);
      return std::tuple(!identity.is_character, body.isStaticOrKinematicObject(), identity.number);
    };
    const bool is_swapped = rank(*manifold.getBody1()) < rank(*manifold.getBody0());
    if (is_swapped) std::swap(first, second);
    const Pair pair = pair_of(*first, *second);
    for (int j = 0; j < manifold.getNumContacts(); ++j) {
      const btManifoldPoint& point = manifold.getContactPoint(j);
      if (point.getAppliedImpulse() <= 0 && point.getDistance() > 0 && !touching_.contains(pair)) {
        continue;
      }
      const Contact contact = {first->entity,
                               second->entity,
                               second->plant,
                               true,
                               from_bullet(point.getPositionWorldOnB()),
                               from_bullet(point.m_normalWorldOnB) * (is_swapped ? -1.0 : 1.0)};
      now.try_emplace(pair, contact).first->second.impulse += point.getAppliedImpulse();
    }
  }

  void note_contacts() {
    std::map<Pair, Contact> now;
    for (int i = 0; i < world_.dispatcher.getNumManifolds(); ++i) {
      add_touches(*world_.dispatcher.getManifoldByIndexInternal(i), now);
    }
    for (const auto& [entity, character] : characters_) {
      for (const Touch& touch : character.touches()) {
        const Identity& other = identity_of(*touch.body);
        now.try_emplace(
            pair_of(character.identity(), other),
            Contact{entity, other.entity, other.plant, true, touch.point, touch.normal});
      }
    }
    for (auto entry = touching_.begin(); entry != touching_.end();) {
      const bool ends = !now.contains(entry->first);
      if (ends) contacts_.emplace_back(entry->second).begins = false;
      entry = ends ? touching_.erase(entry) : std::next(entry);
    }
    for (const auto& entry : now) {
      if (touching_.insert(entry).second) contacts_.push_back(entry.second);
    }
  }

  PhysicsOptions options_;
  BulletWorld world_;
  Shapes shapes_;
  Land land_{world_};
  std::map<Entity, Body> bodies_;
  std::map<Entity, Character> characters_;
  std::vector<Body*> dynamic_;
  std::vector<Box> reaches_;  ///< Of those, and of the characters.
  std::map<Pair, Contact> touching_;
  std::vector<Contact> contacts_;
  double lead_ = 0;  ///< Of the simulation over the scene's time, in steps: under 1.
};

Physics::Physics(Scene& scene, const PhysicsOptions& options, std::shared_ptr<ModelPool> models) {
  if (!is_finite(options.gravity) || !(options.step >= 1e-6_s && options.step <= 1_s) ||
      options.max_steps < 1) {
    fail("Physics: gravity must be finite, the step from 1 µs to 1 s, and max_steps at least 1");
  }
  simulation_ = std::make_shared<Simulation>(
      options, models ? std::move(models) : std::make_shared<ModelPool>());
  const auto step = [simulation = simulation_](const StageContext& context) {
    simulation->run_frame(context.scene, context.elapsed);
  };
  register_component<RigidBody>(scene, {.logic = {.shared = step}});
  register_component<CharacterController>(scene);
}

std::span<const Contact> Physics::contacts() const { return simulation_->contacts(); }

Physics::Usage Physics::usage() const { return simulation_->usage(); }

}  // namespace spinney
