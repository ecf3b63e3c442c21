#include "physics/fall.hpp"

#include "physics/scatter.hpp"

namespace spinney::physics {
namespace {

/// Bullet puts to sleep what has been still for 2 units of time, which is a global. Under this
/// gravity, that is as long as a fall of four or five objects' heights.
constexpr double fall_gravity = 2.25;

double median_size(std::span<const DroppedObject> objects) {
  std::vector<double> sizes;
  sizes.reserve(objects.size());
  for (const DroppedObject& object : objects) sizes.push_back(object.size());
  std::ranges::sort(sizes);
  return sizes[(sizes.size() - 1) / 2];
}

struct FormExtent {
  double radius = 0;     ///< Round the centre of mass.
  double thickness = 0;  ///< The least along any principal axis.
};

FormExtent extent_of(const Form& form) {
  const DVec3 size = form.box.size();
  if (form.shape < BodyShape::convex_hull) {
    return {glm::length(size) / 2, std::min({size.x, size.y, size.z})};
  }
  double radius = 0;
  Box box;
  const auto include = [&](std::span<const DVec3> points) {
    for (const DVec3& point : points) {
      radius = std::max(radius, glm::distance(point, form.mass.center));
      box.include(point * form.mass.axes);
    }
  };
  for (const Hull& hull : form.hulls) include(hull);
  for (const Face& face : form.faces) include(face);
  return {radius, std::min({box.size().x, box.size().y, box.size().z})};
}

std::optional<double> in_units(const std::optional<Length>& length, double zero, double unit) {
  if (!length) return std::nullopt;
  return (length->in_meters() - zero) / unit;
}

}  // namespace

// Mass goes with length and not with volume, since the solver lets a body sink into one that is
// thousands of times lighter.
Fall::Faller::Faller(btDynamicsWorld& world, const Collider& collider, double thickness,
                     const btTransform& pose)
    : body_from_node(collider.node_from_body.inverse()),
      size(collider.size().length()),
      max_move(std::max(thickness / 8, std::min(thickness / 4, size / 150))),
      solid(world, {}, collider.shape, pose, size, collider.moments),
      anchor(pose) {
  btRigidBody& body = solid.body();
  body.setRestitution(0);
  body.setDamping(0.02, 0.4);
  body.setRollingFriction(0.1 * max_move);
  body.setSpinningFriction(0.1 * max_move);
  // Speeds flicker in a pile that is going nowhere, so `watch` goes by places instead.
  body.setSleepingThresholds(1e9, 1e9);
}

Fall::Fall(Scene& scene, const Assets& assets, std::span<const Entity> entities,
           std::span<const DroppedObject> objects, const DropOptions& options)
    : unit_(median_size(objects)),
      time_unit_(std::sqrt(unit_ * fall_gravity / 9.81)),
      origin_(options.scatters ? options.center : from_bullet(objects[0].pose().getOrigin())),
      up_(glm::normalize(options.up)),
      world_(options.friction),
      obstacles_(world_, scene, assets, entities,
                 DAffine({1 / unit_, 0, 0}, {0, 1 / unit_, 0}, {0, 0, 1 / unit_}, -origin_ / unit_),
                 up_, in_units(options.floor, glm::dot(origin_, up_), unit_)) {
  world_.setGravity(to_bullet(up_ * -fall_gravity));
  btContactSolverInfo& solving = world_.getSolverInfo();
  solving.m_numIterations = 30;
  solving.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  solving.m_splitImpulsePenetrationThreshold = -0.002;  // Deeper overlaps part without a bounce.

  std::vector<Collider> colliders;
  std::vector<btTransform> poses;
  std::vector<double> radii;
  std::vector<double> thicknesses;
  double smallest = 1;
  for (const DroppedObject& object : objects) {
    const double scale = object.scale() / unit_;
    const FormExtent extent = extent_of(object.form());
    // It is the gap that is left under an object, and all the thickness that a card has.
    const bool is_flat = extent.thickness * object.scale() < 0.001;
    const double margin = std::min(0.002 * object.size(), 0.00025) / unit_ * (is_flat ? 2 : 1);
    const Collider& collider =
        colliders.emplace_back(make_collider(object.form(), {.scale = scale, .margin = margin}));
    btTransform pose = object.pose();
    pose.setOrigin((pose.getOrigin() - to_bullet(origin_)) / unit_);
    poses.push_back(pose * collider.node_from_body);
    radii.push_back(1.02 * extent.radius * scale);
    thicknesses.push_back(extent.thickness * scale + 2 * margin);
    smallest = std::min(smallest, object.size() / unit_);
  }
  // In a step, gravity moves the smallest object by a thousandth of its size.
  max_step_ = std::sqrt(1e-3 * std::max(smallest, 0.02) / fall_gravity);
  if (options.scatters) {
    poses = scattered_poses(radii, {DVec3(0), up_, in_units(options.spread, 0, unit_)},
                            options.seed, obstacles_);
  }
  for (std::size_t i = 0; i < objects.size(); ++i) {
    fallers_.emplace_back(world_, colliders[i], thicknesses[i], poses[i]);
  }
}

double Fall::safe_step() const {
  double step = max_step_;
  for (const Faller& faller : fallers_) {
    const btRigidBody& body = faller.solid.body();
    if (!body.isActive()) continue;
    const double speed =
        body.getLinearVelocity().length() + body.getAngularVelocity().length() * faller.size / 4;
    if (speed * step > faller.max_move) step = faller.max_move / speed;
  }
  return std::max(step, max_step_ / 64);  // So that the work has a bound.
}

void Fall::watch(Faller& faller) {
  btRigidBody& body = faller.solid.body();
  if (!body.isActive()) return;
  const btTransform& pose = body.getWorldTransform();
  double moved = pose.getOrigin().distance(faller.anchor.getOrigin());
  for (int axis = 0; axis < 3; ++axis) {
    moved += pose.getBasis().getColumn(axis).distance(faller.anchor.getBasis().getColumn(axis)) *
             faller.size / 4;
  }
  if (moved < 0.003 * std::min(faller.size, 1.0)) return;
  faller.anchor = pose;
  body.activate();
  if (obstacles_.is_below_all(pose.getOrigin().dot(to_bullet(up_)) + 2 * faller.size)) {
    body.forceActivationState(DISABLE_SIMULATION);
    body.getBroadphaseHandle()->m_collisionFilterMask = 0;
    has_lost_any_ = true;
  }
}

Duration Fall::step(Duration max_time) {
  const Duration time = std::min(seconds(safe_step() * time_unit_), max_time);
  reaches_.clear();
  for (const Faller& faller : fallers_) {
    const DVec3 center = from_bullet(faller.solid.body().getCenterOfMassPosition());
    reaches_.push_back({center - faller.size, center + faller.size});
  }
  obstacles_.cover(reaches_);
  world_.stepSimulation(time.in_seconds() / time_unit_, 0);
  for (Faller& faller : fallers_) watch(faller);
  return time;
}

bool Fall::is_moving() const {
  return std::ranges::any_of(fallers_,
                             [](const Faller& faller) { return faller.solid.body().isActive(); });
}

btTransform Fall::pose_of(std::size_t object) const {
  const Faller& faller = fallers_[object];
  btTransform pose = faller.solid.body().getWorldTransform() * faller.body_from_node;
  pose.setOrigin(pose.getOrigin() * unit_ + to_bullet(origin_));
  return pose;
}

}  // namespace spinney::physics
