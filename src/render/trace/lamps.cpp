#include "render/trace/lamps.hpp"

#include "render/shading/material_model.hpp"
#include "render/shading/warps.hpp"

namespace spinney::trace {
namespace {

/// A round lamp as it looks from one place: an even disc that gives the light of its centre.
struct Disc {
  Vec3 direction;
  float distance;
  Vec3 illuminance;
  float sine;  ///< Of its half angle.

  /// 1 less the cosine of that, without the rounding.
  [[nodiscard]] float cap_height() const { return sine * sine / (1 + std::sqrt(1 - sine * sine)); }
  [[nodiscard]] float pdf() const { return 1 / (2 * pi_f * cap_height()); }
  [[nodiscard]] Vec3 radiance() const { return illuminance / (pi_f * sine * sine); }
};

/// Under this sine, floats cannot tell whether a ray meets it.
constexpr float least_disc = 1e-4f;

Disc disc_of(const DrawLight& lamp, const Vec3& from) {
  if (lamp.type == LightType::directional) {
    return {lamp.axis, std::numeric_limits<float>::infinity(), lamp.intensity, lamp.radius};
  }
  const Vec3 way = lamp.position - from;
  const float squared = glm::dot(way, way) + min_squared_distance;
  const float distance = std::sqrt(squared);
  const Vec3 direction = way / distance;
  const float share_of_range = squared / (lamp.range * lamp.range);
  const float cone =
      glsl::saturate(glm::dot(direction, lamp.axis) * lamp.cone_scale + lamp.cone_offset);
  const float window = glsl::saturate(1 - share_of_range * share_of_range);
  const float outside = std::max(squared, lamp.radius * lamp.radius);
  float share =
      window * cone * cone / (lamp.decay == 2 ? outside : std::pow(outside, lamp.decay / 2));
  if (lamp.falloff == Falloff::three_js) share *= window * (3 - 2 * cone);
  return {direction, std::max(distance - std::max(lamp.radius, lamp.shadow_near), 0.0f),
          lamp.intensity * share, std::min(lamp.radius / distance, 0.999f)};
}

float area_of(const DrawLight& rectangle) {
  return 4 * glm::length(glm::cross(rectangle.half_width, rectangle.half_height));
}

LightSample sample_rectangle(const DrawLight& lamp, const Vec3& from, const Vec2& point) {
  const Vec2 place = 2.0f * point - 1.0f;
  const Vec3 way = lamp.position + lamp.half_width * place.x + lamp.half_height * place.y - from;
  const float distance = glm::length(way);
  const float cosine = glm::dot(way, lamp.axis) / distance;
  if (!(cosine > 0)) return {};
  const float pdf = distance * distance / (cosine * area_of(lamp));
  return {way / distance, distance - lamp.shadow_near, lamp.intensity / pdf, pdf, true};
}

/// Roughly what it gives. It is above zero wherever the lamp gives anything.
float importance_of(const DrawLight& lamp, const Vec3& from, const Vec3& normal) {
  if (lamp.type == LightType::rectangle) {
    const Vec3 way = lamp.position - from;
    if (glm::dot(way, lamp.axis) <= 0) return 0;
    const float area = area_of(lamp);
    return luminance_of(lamp.intensity) * area / (glm::dot(way, way) + area);
  }
  const Disc disc = disc_of(lamp, from);
  const float facing = normal == Vec3(0) ? 1 : glm::dot(normal, disc.direction) + disc.sine;
  // A highlight does not dim with the cosine.
  return facing > 0 ? luminance_of(disc.illuminance) * (facing + 0.2f) : 0;
}

}  // namespace

LightSample sample_lamp(const DrawLight& lamp, const Vec3& from, const Vec2& point) {
  if (lamp.type == LightType::rectangle) return sample_rectangle(lamp, from, point);
  const Disc disc = disc_of(lamp, from);
  if (disc.sine < least_disc) return {disc.direction, disc.distance, disc.illuminance, 0, true};
  return {Basis::around(disc.direction).to_world(direction_in_cap(point, disc.cap_height())),
          disc.distance, disc.radiance() / disc.pdf(), disc.pdf(), true};
}

void Lamps::update(std::span<const DrawLight> lights, const Vec3& eye) {
  all_.assign(lights.begin(), lights.end());
  directed_.clear();
  sized_.clear();
  ambient_.clear();
  for (DrawLight& lamp : all_) {
    lamp.position += eye;
    (is_ambient(lamp) ? ambient_ : directed_).push_back(&lamp);
    if (has_size(lamp)) sized_.push_back(&lamp);
  }
}

LightSample Lamps::sample(const Vec3& from, const Vec3& normal, Vec2 point) const {
  if (directed_.size() == 1) return sample_lamp(*directed_[0], from, point);
  // One pass, in which each lamp may take the place of the one chosen so far.
  const DrawLight* chosen = nullptr;
  float chosen_importance = 0;
  float total = 0;
  for (const DrawLight* lamp : directed_) {
    const float importance = importance_of(*lamp, from, normal);
    if (!(importance > 0)) continue;
    total += importance;
    const float chance = importance / total;
    if (point.x < chance) {
      chosen = lamp;
      chosen_importance = importance;
      point.x = rescaled(point.x, 0, chance);
    } else {
      point.x = rescaled(point.x, chance, 1 - chance);
    }
  }
  if (chosen == nullptr) return {};
  LightSample sample = sample_lamp(*chosen, from, point);
  sample.light *= total / chosen_importance;
  return sample;
}

Vec3 Lamps::radiance_along(const Vec3& from, const Vec3& direction, float near, float far,
                           float pdf) const {
  const auto is_met = [&](float distance) {
    return (near == 0 || distance > near) && distance <= far;
  };
  Vec3 sum(0);
  for (const DrawLight* lamp : sized_) {
    if (lamp->type != LightType::rectangle) {
      const Disc disc = disc_of(*lamp, from);
      const Vec3 aside = direction - disc.direction;
      if (disc.sine >= least_disc && glm::dot(aside, aside) < 2 * disc.cap_height() &&
          is_met(disc.distance)) {
        sum += disc.radiance() * mis_weight(pdf, disc.pdf());
      }
      continue;
    }
    const float cosine = glm::dot(direction, lamp->axis);
    const float reach = glm::dot(lamp->position - from, lamp->axis) / cosine;
    if (!(cosine > 0 && reach > 0 && is_met(reach * 0.9998f - lamp->shadow_near))) continue;
    const Vec3 offset = from + direction * reach - lamp->position;
    const auto is_within = [&](const Vec3& half) {
      return std::abs(glm::dot(offset, half)) <= glm::dot(half, half);
    };
    if (is_within(lamp->half_width) && is_within(lamp->half_height)) {
      sum += lamp->intensity * mis_weight(pdf, reach * reach / (cosine * area_of(*lamp)));
    }
  }
  return sum;
}

Vec3 Lamps::ambient_on(const Vec3& normal) const {
  Vec3 sum(0);
  for (const DrawLight* lamp : ambient_) {
    sum += lamp->type == LightType::ambient ? lamp->intensity
                                            : glm::mix(lamp->ground_intensity, lamp->intensity,
                                                       glm::dot(normal, lamp->axis) / 2 + 0.5f);
  }
  return sum / pi_f;
}

}  // namespace spinney::trace
