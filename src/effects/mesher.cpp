#include "effects/mesher.hpp"

#include <algorithm>
#include <cmath>

#include "core/affine.hpp"
#include "effects/axes.hpp"
#include "effects/colors.hpp"
#include "effects/simulation.hpp"

namespace spinney::particles {
namespace {

/// The column and row that show.
Vec2 place_in_sheet(const Window& window, std::uint64_t seed, float age) {
  const glm::dvec2 sheet = window.sheet;
  const double count = sheet.x * sheet.y;
  double step =
      std::floor(std::max(0.0f, window.first_step.at(luck_of(seed, Purpose::first_sheet)).x)) +
      std::floor(age / window.frames_a_step);
  if (window.loop == Window::Loop::mirror) {
    step = std::fmod(step, 2 * count);
    step = std::min(step, 2 * count - 1 - step);
  } else {
    step = window.loop == Window::Loop::once ? std::min(step, count - 1) : std::fmod(step, count);
  }
  return {std::fmod(step, sheet.x), std::floor(step / sheet.x)};
}

/// 0 at an end that fades, and 1 from `width` on.
float faded(float from_end, float width) {
  return width > 0 ? std::min(from_end / width, 1.0f) : 1;
}

}  // namespace

void Mesher::mesh(const Effect& effect, const DAffine& matrix, const glm::dmat3& camera) {
  const EffectSimulation& simulation = EffectSimulation::of(effect);
  camera_ = glm::transpose(axes_of(Affine(matrix))) * glm::mat3(camera);
  frames_ago_ = simulation.frames_ago();
  mesh_.clear();
  parts_.clear();
  for (std::size_t emitter = 1; emitter < simulation.data().emitters.size(); ++emitter) {
    appearance_ = &simulation.data().emitters[emitter].appearance;
    const auto& shape = appearance_->shape;
    const std::span<const Particle> all = simulation.particles_of(emitter);
    const std::uint32_t first = mesh_.meshlet_count();
    if (std::holds_alternative<Ribbon>(shape) || std::holds_alternative<Track>(shape)) {
      add_strips(all);
    } else if (!std::holds_alternative<std::monostate>(shape)) {
      for (std::size_t i = 0; i < all.size(); ++i) {
        add_particle(all[appearance_->draws_newest_first ? all.size() - 1 - i : i]);
      }
    }
    if (mesh_.meshlet_count() > first) {
      parts_.push_back({appearance_, {first, mesh_.meshlet_count() - first}});
    }
  }
  mesh_.finish();
}

bool Mesher::is_born(const Particle& particle) const {
  return particle.moment(frames_ago_).age >= 0;
}

Mesher::Shown Mesher::show(const Particle& particle) const {
  const Moment moment = particle.moment(frames_ago_);
  return {particle.seed, moment, between(particle.last_matrix, particle.matrix, 1 - frames_ago_),
          tint_of(*appearance_, particle, moment)};
}

Affine Mesher::turned_to_camera(const Particle& particle, const Affine& matrix) const {
  const Billboard billboard = appearance_->billboard;
  if (billboard == Billboard::fixed) return matrix;
  glm::mat3 axes = camera_;
  if (billboard == Billboard::rolled) {
    const glm::mat3 own = axes_of(matrix);
    const Vec3 roll = unit_or({own[1].y, own[0].y, 0}, {1, 0, 0});
    axes[0] = camera_[0] * roll.x + camera_[1] * roll.y;
    axes[1] = camera_[1] * roll.x - camera_[0] * roll.y;
  } else if (billboard != Billboard::facing) {
    axes[1] = axes_of(matrix)[1];
    if (billboard == Billboard::along_motion) {
      axes[1] = unit_or(particle.matrix[3] - particle.last_matrix[3], axes[1]);
    }
    axes[0] = unit_or(glm::cross(axes[1], camera_[2]), camera_[0]);
    axes[2] = glm::cross(axes[0], axes[1]);
  }
  return matrix_from(matrix[3], axes, scale_of(matrix));
}

void Mesher::apply_window(const Shown& shown) {
  if (!appearance_->window || !appearance_->texture) return;
  const Window& window = *appearance_->window;
  const Vec2 texels(appearance_->texture->size().width, appearance_->texture->size().height);
  const Vec2 size =
      Vec2(window.size.at(luck_of(shown.seed, Purpose::window_size), shown.moment)) / texels;
  const Vec2 start =
      Vec2(window.start.at(luck_of(shown.seed, Purpose::window_start), shown.moment)) / texels +
      size * place_in_sheet(window, shown.seed, shown.moment.age);
  for (Vertex& vertex : vertices_) vertex.uv = start + vertex.uv * size;
}

void Mesher::add_particle(const Particle& particle) {
  if (!is_born(particle)) return;
  Shown shown = show(particle);
  shown.matrix = turned_to_camera(particle, shown.matrix);
  vertices_.clear();
  if (const auto* sprite = std::get_if<Sprite>(&appearance_->shape)) {
    add_sprite(*sprite, shown);
  } else if (const auto* ring = std::get_if<Ring>(&appearance_->shape)) {
    add_ring(*ring, shown);
  } else {
    add_solid(*std::get<std::shared_ptr<const Solid>>(appearance_->shape), shown);
  }
}

void Mesher::add_sprite(const Sprite& sprite, const Shown& shown) {
  constexpr std::array<Vec2, 4> uvs = {{{0, 1}, {1, 1}, {0, 0}, {1, 0}}};
  const Vec4 color =
      shown.tint * appearance_->color.at(luck_of(shown.seed, Purpose::color), shown.moment);
  const Vec4 plain = to_linear(color);
  for (std::size_t i = 0; i < uvs.size(); ++i) {
    vertices_.push_back({shown.matrix * Vec4(sprite.corners[i], 0, 1), uvs[i],
                         sprite.tints[i] == Vec4(1) ? plain : to_linear(color * sprite.tints[i])});
  }
  apply_window(shown);
  mesh_.add_grid(vertices_, 2);
}

void Mesher::add_ring(const Ring& ring, const Shown& shown) {
  const auto value = [&](const Quantity& quantity, Purpose purpose, std::size_t which = 0) {
    return quantity.at(luck_of(shown.seed, purpose, which), shown.moment);
  };
  const Vec2 outer = value(ring.outer, Purpose::outer_edge);
  const Vec2 inner = value(ring.inner, Purpose::inner_edge);
  const std::array<Vec2, 3> edges = {
      inner, glm::mix(inner, outer, value(ring.center_ratio, Purpose::center_ratio).x), outer};
  const std::array<Vec4, 3> colors = {
      to_linear(shown.tint * value(ring.inner_color, Purpose::color, 1)),
      to_linear(shown.tint * value(appearance_->color, Purpose::color)),
      to_linear(shown.tint * value(ring.outer_color, Purpose::color, 2))};
  const float end = value(ring.end_angle, Purpose::end_angle).x;
  const float start =
      ring.is_centered ? 270 - end / 2 : value(ring.start_angle, Purpose::start_angle).x;
  const float arc = ring.is_centered ? end : end - start;
  for (std::uint32_t segment = 0; segment <= ring.segments; ++segment) {
    const float way = static_cast<float>(segment) / static_cast<float>(ring.segments);
    const float angle = glm::radians(90 + start + arc * way);
    const Vec2 direction(std::cos(angle), std::sin(angle));
    const float alpha = std::min(faded(std::abs(arc) * way, ring.faded_angles.x),
                                 faded(std::abs(arc) * (1 - way), ring.faded_angles.y));
    for (std::size_t i = 0; i < edges.size(); ++i) {
      vertices_.push_back({shown.matrix * Vec4(direction * edges[i].x, edges[i].y, 1),
                           {way, 1 - static_cast<float>(i) / 2},
                           colors[i] * Vec4(1, 1, 1, alpha)});
    }
  }
  apply_window(shown);
  mesh_.add_grid(vertices_, edges.size());
}

void Mesher::add_solid(const Solid& solid, const Shown& shown) {
  const Vec4 color = to_linear(
      shown.tint * appearance_->color.at(luck_of(shown.seed, Purpose::color), shown.moment));
  const glm::mat3 for_normals = glm::mat3(cofactors_of(glm::dmat3(shown.matrix)));
  for (const Vertex& vertex : solid.vertices) {
    vertices_.push_back({shown.matrix * Vec4(vertex.position, 1), vertex.uv, vertex.color * color,
                         for_normals * vertex.normal});
  }
  apply_window(shown);
  mesh_.add_piece(vertices_, solid.triangles);
}

}  // namespace spinney::particles
