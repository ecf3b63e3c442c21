#include "physics/body.hpp"

#include <utility>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"

namespace spinney::physics {
namespace {

void check(const RigidBody& body) {
  if (!(body.mass > 0 && body.mass < 1e15)) {
    fail("mass is {}, but must be above 0 and finite", body.mass);
  }
  if (!(body.friction >= 0 && body.friction <= 10 && body.restitution >= 0 &&
        body.restitution <= 1)) {
    fail("friction must be from 0 to 10, and restitution from 0 to 1");
  }
  for (const DVec3& vector : {body.velocity, body.angular_velocity, body.impulse / body.mass,
                              body.angular_impulse / body.mass}) {
    if (!(glm::length(vector) < 1e9)) {
      fail("a velocity or an impulse is too large, or not a number");
    }
  }
}

/// Without the rounding that turning a matrix leaves in it, which would make a shape for each pose.
Vec3 rounded(const Vec3& scale) {
  glm::ivec3 exponents;
  const Vec3 fractions = glm::frexp(scale, exponents);
  return glm::ldexp(glm::round(fractions * 16384.0f) / 16384.0f, exponents);
}

btTransform between(const btTransform& from, const btTransform& to, double share) {
  if (share == 1) return to;
  return btTransform(from.getRotation().slerp(to.getRotation(), share),
                     from.getOrigin().lerp(to.getOrigin(), share));
}

}  // namespace

Transform pose_of(const Scene& scene, Entity entity) {
  return scene.parent(entity) ? decompose(scene.world_matrix(entity)).outer
                              : scene.transform(entity);
}

Body::Body(btDynamicsWorld& world, Shapes& shapes, Entity entity, const RigidBody& component,
           const Transform& pose)
    : entity_(entity),
      made_from_(component),
      pose_(pose),
      collider_(shapes.get(component, rounded(pose.scale))),
      solid_(world, {entity, {}, unique_number()}, collider_.shape, body_pose(pose),
             is_dynamic() ? component.mass : 0, collider_.moments,
             component.kind == BodyKind::kinematic ? btCollisionObject::CF_KINEMATIC_OBJECT : 0),
      before_step_(body_pose(pose)),
      course_{before_step_, before_step_} {
  check(component);
  btRigidBody& body = solid_.body();
  if (component.kind == BodyKind::kinematic) body.forceActivationState(DISABLE_DEACTIVATION);
  if (!is_dynamic()) return;
  body.setLinearVelocity(to_bullet(component.velocity));
  body.setAngularVelocity(to_bullet(component.angular_velocity));

  const btVector3 size = collider_.size();
  const double thinnest = size[size.minAxis()];
  // The ground has no thickness, so a fast body is swept along its way.
  body.setCcdMotionThreshold(thinnest / 4);
  body.setCcdSweptSphereRadius(thinnest / 4);
  // Without it, a ball would roll on level ground for ever.
  body.setRollingFriction(0.02 * thinnest);
  body.setSpinningFriction(0.02 * thinnest);
  body.setSleepingThresholds(0.05, 0.1);
}

bool Body::suits(const RigidBody& component, const Transform& pose) const {
  return component.model.native() == made_from_.model.native() &&
         address_of(component.source) == address_of(made_from_.source) &&
         component.center_of_mass == made_from_.center_of_mass &&
         component.size == made_from_.size && component.shape == made_from_.shape &&
         component.kind == made_from_.kind && component.mass == made_from_.mass &&
         glm::length(pose.scale - pose_.scale) <= 1e-4f * glm::length(pose_.scale);
}

bool Body::take_changes(RigidBody& component, const Transform& pose) {
  btRigidBody& body = solid_.body();
  check(component);
  body.setFriction(component.friction);
  body.setRestitution(component.restitution);
  body.setAngularFactor(component.upright ? 0 : 1);
  const bool is_moved = pose.translation != pose_.translation || pose.rotation != pose_.rotation;
  if (is_moved && component.kind != BodyKind::kinematic) move_to(pose);
  pose_ = {pose.translation, pose.rotation, pose_.scale};
  if (!is_dynamic()) return is_moved && component.kind == BodyKind::fixed;

  const btVector3 velocity = to_bullet(component.velocity);
  const btVector3 spin = to_bullet(component.angular_velocity);
  if (is_moved || velocity != body.getLinearVelocity() || spin != body.getAngularVelocity() ||
      component.impulse != DVec3(0) || component.angular_impulse != DVec3(0)) {
    body.activate();
    body.setLinearVelocity(velocity);
    body.setAngularVelocity(spin);
    body.applyCentralImpulse(to_bullet(std::exchange(component.impulse, DVec3(0))));
    body.applyTorqueImpulse(to_bullet(std::exchange(component.angular_impulse, DVec3(0))));
  }
  return false;
}

// The node lags the body by part of a step, which a body that is turned each frame must not lose.
void Body::move_to(const Transform& pose) {
  const btTransform wanted = to_bullet(pose, DVec3(0));
  const auto moved = [&](const btTransform& old) {
    btTransform node = old * collider_.node_from_body.inverse();
    if (pose.translation != pose_.translation) node.setOrigin(wanted.getOrigin());
    if (pose.rotation != pose_.rotation) node.setBasis(wanted.getBasis());
    return node * collider_.node_from_body;
  };
  solid_.body().setCenterOfMassTransform(moved(solid_.body().getCenterOfMassTransform()));
  before_step_ = moved(before_step_);
  was_above_ground_ = false;
}

// The simulation leads the scene, so the node's motion is carried on, or what rides on the body
// would shake. That is at the slower of the last two frames' paces, so a jump does not overshoot.
void Body::begin_frame(double steps) {
  if (made_from_.kind != BodyKind::kinematic) return;
  const btTransform from = course_.to;
  const btTransform to = body_pose(pose_);
  const double turn = from.getRotation().angleShortestPath(to.getRotation());
  const double way = from.getOrigin().distance(to.getOrigin()) + turn * collider_.size().length();
  const double pace = way / steps;
  course_ = {from, to, pace, pace > course_.pace ? course_.pace / pace : 1};
}

// Bullet takes a kinematic one's speed from how far it has moved since the step before.
void Body::begin_step(double share) {
  before_step_ = solid_.body().getWorldTransform();
  if (made_from_.kind != BodyKind::kinematic) return;
  solid_.body().setWorldTransform(
      between(course_.from, course_.to, share > 1 ? 1 + (share - 1) * course_.trust : share));
}

void Body::keep_above(const Land& land) {
  btRigidBody& body = solid_.body();
  const std::optional<Land::Footing> footing =
      land.footing_of(from_bullet(body.getCenterOfMassPosition()));
  const bool is_under = footing && glm::dot(footing->way, footing->up) > 0;
  if (!footing || !is_under || !was_above_ground_) {
    was_above_ground_ = footing && !is_under;
    return;
  }
  const btVector3 up = to_bullet(footing->up);
  btTransform pose = body.getCenterOfMassTransform();
  pose.getOrigin() += to_bullet(footing->way) + up * (2 * body.getCcdSweptSphereRadius());
  body.setLinearVelocity(body.getLinearVelocity() -
                         up * std::min(body.getLinearVelocity().dot(up), 0.0));
  body.setCenterOfMassTransform(pose);
}

void Body::publish(Scene& scene, RigidBody& component, double share) {
  btRigidBody& body = solid_.body();
  component.velocity = from_bullet(body.getLinearVelocity());
  component.angular_velocity = from_bullet(body.getAngularVelocity());
  const bool was_shown_asleep = std::exchange(is_shown_asleep_, !body.isActive());
  if (!is_dynamic() || (was_shown_asleep && is_shown_asleep_)) return;
  const btTransform node =
      between(before_step_, body.getWorldTransform(), body.isActive() ? share : 1) *
      collider_.node_from_body.inverse();
  const btQuaternion turn = node.getRotation();
  Transform pose = {from_bullet(node.getOrigin()),
                    glm::dquat(turn.w(), turn.x(), turn.y(), turn.z()), pose_.scale};
  if (const Entity parent = scene.parent(entity_)) {
    const DAffine inverse(glm::inverse(glm::dmat4(scene.world_matrix(parent))));
    pose = decompose(compose(inverse, to_matrix(pose))).outer;
  } else {
    pose.scale = scene.transform(entity_).scale;
  }
  scene.set_transform(entity_, pose);
  pose = pose_of(scene, entity_);
  pose_ = {pose.translation, pose.rotation, pose_.scale};
}

Box Body::reach(double seconds) {
  btVector3 low;
  btVector3 high;
  solid_.body().getAabb(low, high);
  const double way = 2 * seconds * solid_.body().getLinearVelocity().length();
  return {from_bullet(low) - way, from_bullet(high) + way};
}

}  // namespace spinney::physics
