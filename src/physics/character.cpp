#include "physics/character.hpp"

#include <algorithm>
#include <utility>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"

namespace spinney::physics {
namespace {

/// In metres a second. It bounds what a step must search.
constexpr double top_speed = 1000;

DVec3 up_in(const btDynamicsWorld& world) {
  const DVec3 up = direction_or_zero(-from_bullet(world.getGravity()));
  return up == DVec3(0) ? DVec3(0, 1, 0) : up;
}

}  // namespace

void Character::check(const CharacterController& component) {
  const Length radius = component.radius;
  if (!(radius >= 1_cm && component.height >= radius * 2 && component.height <= 1000_m)) {
    fail("radius must be at least 1 cm, and height from twice the radius to 1000 m");
  }
  if (!(component.max_slope >= 0_deg && component.max_slope <= 80_deg)) {
    fail("max_slope is {:g} degrees, but must be from 0 to 80", component.max_slope.in_degrees());
  }
  if (!(component.step_height >= 0_m && component.step_height <= component.height)) {
    fail("step_height is {:g} m, but must be from 0 to the height",
         component.step_height.in_meters());
  }
  if (!(component.push_force >= 0 && component.push_force < 1e15)) {
    fail("push_force is {}, but must be finite and not negative", component.push_force);
  }
  if (!(glm::length(component.walk) <= top_speed && component.jump >= 0 &&
        component.jump <= top_speed)) {
    fail("walk and jump must be speeds from 0 to {} m/s", top_speed);
  }
}

Character::Character(btDynamicsWorld& world, Entity entity, const CharacterController& component,
                     const DVec3& feet)
    : world_(world),
      identity_{.entity = entity, .number = unique_number(), .is_character = true},
      settings_(component),
      up_(up_in(world)),
      feet_(feet),
      feet_before_(feet),
      shown_(feet) {
  make_capsule();
}

void Character::make_capsule() {
  const double radius = settings_.radius.in_meters();
  const double height = settings_.height.in_meters();
  stance_ = btTransform(shortestArcQuat({0, 1, 0}, to_bullet(up_)), to_bullet(up_ * (height / 2)));
  capsule_ =
      std::make_shared<btCapsuleShape>(radius - Walker::gap_of(settings_), height - 2 * radius);
  solid_ = std::make_unique<Solid>(world_, identity_, capsule_, stance_, 0, btVector3(0, 0, 0),
                                   btCollisionObject::CF_KINEMATIC_OBJECT);
  solid_->body().forceActivationState(DISABLE_DEACTIVATION);
  solid_->body().setRestitution(0);
  place_capsule();
}

// Bullet sees it as standing still, since a moving kinematic body would push without limit.
void Character::place_capsule() {
  const btTransform pose(stance_.getBasis(), stance_.getOrigin() + to_bullet(feet_));
  solid_->body().setWorldTransform(pose);
  solid_->body().setInterpolationWorldTransform(pose);
  world_.updateSingleAabb(&solid_->body());
}

void Character::take_changes(const CharacterController& component, const DVec3& feet) {
  const bool is_resized =
      component.radius != settings_.radius || component.height != settings_.height;
  settings_ = component;
  if (is_resized) make_capsule();
  if (feet == shown_) return;
  feet_ = feet_before_ = shown_ = feet;
  rising_speed_ = 0;
  ground_.reset();
  ground_velocity_ = DVec3(0);
  was_above_ground_ = false;
  place_capsule();
}

Box Character::reach(double seconds) const {
  const double run = seconds * (glm::length(settings_.walk) + glm::length(ground_velocity_));
  const double rise =
      seconds * (std::abs(rising_speed_) + settings_.jump + seconds * world_.getGravity().length());
  const double around = 2 * settings_.radius.in_meters() + settings_.step_height.in_meters() +
                        rise + run * (1 + std::tan(settings_.max_slope.in_radians()));
  const DVec3 head = feet_ + up_ * settings_.height.in_meters();
  return {glm::min(feet_, head) - around, glm::max(feet_, head) + around};
}

// The ground has no thickness, and can be raised.
void Character::keep_above(const Land& land) {
  const std::optional<Land::Footing> footing = land.footing_of(feet_);
  const double depth = footing ? glm::dot(footing->way, up_) : 0;
  const bool is_lifted = depth > settings_.radius.in_meters() / 2 &&
                         (was_above_ground_ || depth < settings_.height.in_meters());
  if (footing && is_lifted) feet_ += footing->way;
  was_above_ground_ = footing && (is_lifted || depth <= settings_.radius.in_meters() / 2);
}

void Character::push(const Touch& wall, double seconds) const {
  btRigidBody& body = *wall.body;
  const DVec3 ahead = direction_or_zero(up_ * glm::dot(wall.normal, up_) - wall.normal);
  if (body.isStaticOrKinematicObject() || ahead == DVec3(0)) return;
  const btVector3 arm = to_bullet(wall.point) - body.getCenterOfMassPosition();
  const double lag = glm::dot(
      settings_.walk + ground_velocity_ - from_bullet(body.getVelocityInLocalPoint(arm)), ahead);
  const double impulse =
      lag / body.computeImpulseDenominator(to_bullet(wall.point), to_bullet(ahead));
  body.activate();
  body.applyImpulse(to_bullet(ahead * std::clamp(impulse, 0.0, settings_.push_force * seconds)),
                    arm);
}

void Character::move_vertically(const Walker& walker, double run, double seconds) {
  if (ground_) {
    // It keeps to ground that falls away by a step, or no more steeply than it can walk.
    const Walker::Fall snap =
        walker.fall(feet_, settings_.step_height.in_meters() + Walker::gap_of(settings_) +
                               run * std::tan(settings_.max_slope.in_radians()));
    ground_ = snap.ground;
    if (ground_) {
      feet_ = snap.feet;
      return;
    }
  }
  const double before = rising_speed_;
  rising_speed_ = std::max(before - world_.getGravity().length() * seconds, -top_speed);
  const Walker::Fall fall = walker.fall(feet_, -(before + rising_speed_) / 2 * seconds);
  feet_ = fall.feet;
  ground_ = fall.ground;
  if (ground_ || fall.hits_ceiling) rising_speed_ = 0;
}

void Character::step(const Land& land, double seconds) {
  feet_before_ = feet_;
  keep_above(land);
  surroundings_.gather(world_, reach(seconds), solid_->body());
  const Walker walker(surroundings_, settings_, *capsule_, stance_, up_);
  feet_ = walker.freed(feet_);
  if (const double jump = std::exchange(settings_.jump, 0); jump > 0 && ground_) {
    rising_speed_ = jump + std::max(glm::dot(ground_velocity_, up_), 0.0);
    ground_.reset();
  }
  DVec3 motion = (settings_.walk + ground_velocity_) * seconds;
  motion -= up_ * glm::dot(motion, up_);
  const Walker::Walk walk = walker.walk(feet_, motion, ground_);
  feet_ = walk.feet;
  for (const Touch& wall : walk.walls) push(wall, seconds);
  move_vertically(walker, glm::length(motion), seconds);

  if (ground_) {
    const btRigidBody& body = *ground_->body;
    ground_entity_ = identity_of(body).entity;
    const btVector3 arm = to_bullet(ground_->point) - body.getCenterOfMassPosition();
    ground_velocity_ = from_bullet(body.getVelocityInLocalPoint(arm));
    // A platform that was put elsewhere seems to have moved there in one step.
    if (!(glm::length(ground_velocity_) <= top_speed)) ground_velocity_ = DVec3(0);
  }
  velocity_ = (feet_ - feet_before_) / seconds;
  touches_ = walker.touches(feet_);
  place_capsule();
}

void Character::publish(Scene& scene, CharacterController& component, double share) {
  component.jump = settings_.jump;
  component.velocity = velocity_;
  component.is_grounded = ground_.has_value();
  component.ground_normal = ground_ ? ground_->normal : DVec3(0);
  component.ground = ground_ ? ground_entity_ : Entity();
  const DVec3 feet = feet_ + (feet_before_ - feet_) * (1 - share);
  if (feet == shown_) return;
  const Entity entity = identity_.entity;
  const Entity parent = scene.parent(entity);
  scene.set_translation(
      entity, parent ? transform_point(pseudo_inverse(scene.world_matrix(parent)), feet) : feet);
  shown_ = scene.world_matrix(entity)[3];
}

}  // namespace spinney::physics
