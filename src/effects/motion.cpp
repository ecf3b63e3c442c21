#include "effects/motion.hpp"

#include <algorithm>

#include "effects/axes.hpp"

namespace spinney::particles {
namespace {

glm::mat3 turn_about(const Vec3& axis, float degrees) {
  return glm::mat3_cast(glm::angleAxis(glm::radians(degrees), axis));
}

float place_number(const Origin& origin, std::uint64_t luck, std::uint64_t number) {
  const std::uint64_t place =
      (origin.order == Origin::Order::random ? luck : number) % origin.places;
  return static_cast<float>(origin.order == Origin::Order::backward ? origin.places - 1 - place
                                                                    : place);
}

Vec3 local_place(const Motion& motion, const Particle& particle) {
  const Vec3 own = motion.location.at(luck_of(particle.seed, Purpose::location), particle.moment());
  return particle.origin * Vec4(own, 1) + particle.blown;
}

void attract(const Attraction& attraction, const Vec3& way, Particle& particle) {
  const float distance = glm::length(way);
  if (distance == 0) return;
  float force = attraction.force;
  if ((attraction.near > 0 || attraction.far > 0) && distance >= attraction.far) {
    force = 0;
  } else if (attraction.far > 0 && distance > attraction.near) {
    force *= (attraction.far - distance) / (attraction.far - attraction.near);
  }
  const Vec3 direction = way / distance;
  const Vec3 velocity = particle.pull_velocity + direction * force;
  particle.pull_velocity =
      glm::mix(velocity, direction * glm::length(velocity), attraction.steering);
}

}  // namespace

Affine origin_of(const Origin& origin, std::uint64_t seed, std::uint64_t number) {
  const auto luck = [&](std::size_t which) { return luck_of(seed, Purpose::origin, which); };
  const Vec3 from = origin.from.at(luck(0));
  if (origin.shape == Origin::Shape::point) return matrix_from(from, glm::mat3(1));

  const Vec3 to = origin.to.at(luck(1));
  const float radius = origin.radius.at(luck(2)).x;
  const float noise = origin.noise.at(luck(3)).x;
  const float step = place_number(origin, luck(4), number);
  const auto places = static_cast<float>(origin.places);
  glm::mat3 axes(1);
  Vec3 start(0);
  if (origin.shape == Origin::Shape::sphere) {
    axes = turn_by({from.x, to.x, 0});
    start = axes[1] * radius;
  } else if (origin.shape == Origin::Shape::circle) {
    axes = turn_about(axes[origin.axis], glm::mix(from.x, to.x, step / places) + noise);
    start = axes[(origin.axis + 2) % 3] * radius;
  } else {
    const Vec3 along = unit_or(to - from, {1, 0, 0});
    const Vec3 out = std::abs(along.y) > 0.999f ? glm::cross(along, Vec3(-1, 0, 0)) : Vec3(0, 0, 1);
    const Vec3 up = unit_or(glm::cross(out, along), {0, 1, 0});
    axes = {along, up, glm::cross(along, up)};
    start = glm::mix(from, to, step / std::max(places - 1, 1.0f)) + along * noise;
  }
  return matrix_from(start, origin.turns_particles ? axes : glm::mat3(1));
}

void inherit(const Motion& motion, const Affine& parent, Particle& particle) {
  static const Affine nothing(1);
  const auto source = [&](Inheritance bond) -> const Affine& {
    return bond == Inheritance::always
               ? parent
               : (bond == Inheritance::never ? nothing : particle.parent_at_birth);
  };
  const Affine& turned = source(motion.rotation_bond);
  particle.inherited = motion.rotation_bond == motion.scale_bond
                           ? turned
                           : matrix_from({}, axes_of(turned), scale_of(source(motion.scale_bond)));
  particle.inherited[3] = source(motion.location_bond)[3];
}

void apply_forces(const Motion& motion, const Vec3& target, Particle& particle) {
  if (motion.attraction) {
    attract(*motion.attraction, target - particle.matrix[3], particle);
    particle.pulled += particle.pull_velocity;
  }
  if (motion.turbulence.empty()) return;
  const Vec3 where = local_place(motion, particle);
  for (const Wave& wave : motion.turbulence) {
    particle.blown += wave.swing * std::sin(glm::dot(wave.radians_a_metre, where) + wave.phase);
  }
}

Affine place(const Motion& motion, const Particle& particle) {
  const Moment moment = particle.moment();
  const Vec3 angles = motion.rotation.at(luck_of(particle.seed, Purpose::rotation), moment);
  glm::mat3 axes =
      motion.axis
          ? turn_about(unit_or(motion.axis->at(luck_of(particle.seed, Purpose::axis)), {0, 1, 0}),
                       angles.x)
          : turn_by(angles);
  if (motion.origin.turns_particles) axes = glm::mat3(particle.origin) * axes;
  const Vec3 scale = motion.scale.at(luck_of(particle.seed, Purpose::scale), moment);
  // Each frame adds gravity to the velocity, and then that to the place.
  const Vec3 fallen = motion.gravity * (moment.age * (moment.age + 1) / 2);
  return matrix_from(
      particle.inherited * Vec4(local_place(motion, particle), 1) + fallen + particle.pulled,
      glm::mat3(particle.inherited) * axes, motion.has_one_scale ? Vec3(scale.x) : scale);
}

}  // namespace spinney::particles
