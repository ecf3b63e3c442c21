#include "effects/motion.hpp"

#include <algorithm>
#include <array>

#include "effects/axes.hpp"
#include "effects/sines.hpp"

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

template <class Matrix>
Float4Axes first_columns_of(const Matrix& matrix) {
  return {to_float4(matrix[0]), to_float4(matrix[1]), to_float4(matrix[2])};
}

/// The rows of the matrix that has these columns.
std::array<Float4, 4> transposed(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 low_ab = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Float4 low_cd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Float4 high_ab = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Float4 high_cd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return {__builtin_shufflevector(low_ab, low_cd, 0, 1, 4, 5),
          __builtin_shufflevector(low_ab, low_cd, 2, 3, 6, 7),
          __builtin_shufflevector(high_ab, high_cd, 0, 1, 4, 5),
          __builtin_shufflevector(high_ab, high_cd, 2, 3, 6, 7)};
}

/// `turn_by` for four particles, with one in each lane.
void turn_four_by(std::span<const Float4> degrees, std::span<Float4Axes> axes) {
  const std::array about = transposed(degrees[0], degrees[1], degrees[2], degrees[3]);
  const auto [sx, cx] = sines_of(about[0]);
  const auto [sy, cy] = sines_of(about[1]);
  const auto [sz, cz] = sines_of(about[2]);
  const Float4 zero = {};
  const std::array x = transposed(cy * cz + sy * sx * sz, cx * sz, cy * sx * sz - sy * cz, zero);
  const std::array y = transposed(sy * sx * cz - cy * sz, cx * cz, cy * sx * cz + sy * sz, zero);
  const std::array z = transposed(sy * cx, -sx, cy * cx, zero);
  for (std::size_t i = 0; i < 4; ++i) axes[i] = {x[i], y[i], z[i]};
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

Mover::Mover(const Emitter& emitter)
    : motion_(&emitter.motion),
      inherits_(emitter.parent != 0),
      location_(motion_->location),
      rotation_(motion_->rotation),
      scale_(motion_->scale) {}

Float4 Mover::local_place(const Particle& particle) const {
  Float4 place = location_.at(luck_of(particle.seed, Purpose::location), particle.moment());
  if (motion_->origin.turns_particles) place = first_columns_of(particle.origin).turn(place);
  place += to_float4(particle.origin[3]);
  return motion_->turbulence.empty() ? place : place + to_float4(particle.blown);
}

void Mover::find_axes(std::span<const Particle> run, std::span<const Float4> angles,
                      std::span<Float4Axes> axes) const {
  if (const std::optional<Range>& axis = motion_->axis) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Vec3 about = unit_or(axis->at(luck_of(run[i].seed, Purpose::axis)), {0, 1, 0});
      axes[i] = first_columns_of(turn_about(about, angles[i][0]));
    }
    return;
  }
  for (std::size_t i = 0; i < run.size(); i += 4) turn_four_by(angles.subspan(i), axes.subspan(i));
}

void Mover::apply_forces(const Vec3& target, std::span<Particle> particles) const {
  if (const std::optional<Attraction>& attraction = motion_->attraction) {
    for (Particle& particle : particles) {
      attract(*attraction, target - particle.matrix[3], particle);
      particle.pulled += particle.pull_velocity;
    }
  }
  if (motion_->turbulence.empty()) return;
  for (Particle& particle : particles) {
    const Vec3 where = to_vec3(local_place(particle));
    for (const Wave& wave : motion_->turbulence) {
      particle.blown += wave.swing * std::sin(glm::dot(wave.radians_a_metre, where) + wave.phase);
    }
  }
}

void Mover::set_matrix(Particle& particle, Float4 position, Float4Axes axes, Float4 scale) const {
  if (motion_->origin.turns_particles) axes = first_columns_of(particle.origin).turn(axes);
  if (inherits_) {
    const Float4Axes inherited = first_columns_of(particle.inherited);
    axes = inherited.turn(axes);
    position = inherited.turn(position) + to_float4(particle.inherited[3]);
  }
  // Each frame adds gravity to the velocity, and then that to the place.
  const float age = particle.moment().age;
  position += to_float4(motion_->gravity) * (age * (age + 1) / 2);
  if (motion_->attraction) position += to_float4(particle.pulled);
  particle.last_matrix = particle.matrix;
  particle.matrix = {to_vec3(axes.x * scale[0]), to_vec3(axes.y * scale[1]),
                     to_vec3(axes.z * scale[2]), to_vec3(position)};
}

// One particle's arithmetic is a long chain, and a processor overlaps only short loops' chains.
[[gnu::flatten]] void Mover::place(std::span<Particle> run, std::span<const Particle> next) const {
  constexpr std::size_t fetch_bytes = sizeof(Particle) / 4;  // In each of four loops.
  std::span<const std::byte> unfetched = std::as_bytes(next);
  const auto for_each = [&](const auto& step) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      // A little at a time keeps the memory busy, and never has the arithmetic wait for it.
      if (unfetched.size() >= fetch_bytes) {
        __builtin_prefetch(unfetched.data());
        __builtin_prefetch(unfetched.data() + fetch_bytes / 2);
        unfetched = unfetched.subspan(fetch_bytes);
      }
      step(run[i], i);
    }
  };
  std::array<Float4, max_run> positions;
  std::array<Float4, max_run> angles{};
  std::array<Float4, max_run> scales;
  std::array<Float4Axes, max_run> axes;
  for_each([&](const Particle& particle, std::size_t i) { positions[i] = local_place(particle); });
  for_each([&](const Particle& particle, std::size_t i) {
    angles[i] = rotation_.at(luck_of(particle.seed, Purpose::rotation), particle.moment());
  });
  for_each([&](const Particle& particle, std::size_t i) {
    const Float4 scale = scale_.at(luck_of(particle.seed, Purpose::scale), particle.moment());
    scales[i] = motion_->has_one_scale ? to_float4(Vec3(scale[0])) : scale;
  });
  find_axes(run, angles, axes);
  for_each([&](Particle& particle, std::size_t i) {
    set_matrix(particle, positions[i], axes[i], scales[i]);
  });
}

}  // namespace spinney::particles
