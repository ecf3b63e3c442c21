#include "render/trace/emitters.hpp"

#include "render/trace/distribution.hpp"

namespace spinney::trace {
namespace {

/// With more, the sums in floats could not tell them apart.
constexpr std::size_t most_emitters = 1 << 20;

bool emits(const Item& item) {
  if (item.crowd != nullptr) return false;
  const TracedMaterial& material = *item.part->material;
  return material.emission != Vec3(0) && material.given->shading != Shading::unlit &&
         !material.is_catcher() && material.terrain.empty();
}

/// A map is read at a few points, blurred over about the triangle.
float power_of(Hit hit, const Triangle& triangle) {
  const TracedMaterial& material = *hit.instance.part->material;
  const TextureFilter* map = material.map(emissive_slot);
  if (map == nullptr) return triangle.area * luminance_of(material.emission);
  const float footprint = uv_area(hit, map->uv_set()) / 2;
  float sum = 0;
  for (const Vec2 weights : {Vec2(1, 1), Vec2(4, 1), Vec2(1, 4), Vec2(2, 2)}) {
    hit.weights = weights / 6.0f;
    sum += luminance_of(emission_at(hit, footprint));
  }
  return triangle.area * sum / 4;
}

}  // namespace

void Emitters::update(const World& world) {
  items_ = world.items();
  firsts_.clear();
  owners_.clear();
  for (std::uint32_t number = 0; number < items_.size(); ++number) {
    firsts_.push_back(static_cast<std::uint32_t>(owners_.size()));
    const std::size_t count =
        emits(items_[number]) ? items_[number].part->shape->corners.size() : 0;
    if (owners_.size() + count <= most_emitters) owners_.insert(owners_.end(), count, number);
  }
  firsts_.push_back(static_cast<std::uint32_t>(owners_.size()));
  sums_.resize(owners_.size());
  triangles_.resize(owners_.size());
  parallel_for_in_chunks(sums_.size(), 1024, [&](std::size_t i) {
    const Hit hit = hit_of(i, Vec2(0));
    triangles_[i] = hit.in_world();
    const float power = power_of(hit, triangles_[i]);
    sums_[i] = std::isfinite(power) ? power : 0;
  });
  if (make_cumulative(sums_) == 0) sums_.clear();
}

Hit Emitters::hit_of(std::size_t number, const Vec2& weights) const {
  const Item& item = items_[owners_[number]];
  return {
      {&item, item.part}, static_cast<std::uint32_t>(number) - firsts_[owners_[number]], weights};
}

LightSample Emitters::sample(const Vec3& from, Vec2 point) const {
  const std::size_t number = pick_from(sums_, {0, sums_.size()}, point.x);
  // Heitz, "A Low-Distortion Map Between Triangle and Square", 2019.
  const Hit hit = hit_of(number, point - std::min(point.x, point.y) / 2);
  const Triangle& triangle = triangles_[number];
  const Vec3 way =
      triangle.first + triangle.edges[0] * hit.weights.x + triangle.edges[1] * hit.weights.y - from;
  const Side side = hit.instance.part->side;
  if (side != Side::both && (glm::dot(way, triangle.normal) < 0) != (side == Side::front)) {
    return {};
  }
  const float pdf = pdf_of(hit, triangle, way);
  if (!(pdf > 0 && std::isfinite(pdf))) return {};
  const float distance = glm::length(way);
  return {way / distance, distance, emission_at(hit, 0) / pdf, pdf};
}

float Emitters::pdf_of(const Hit& hit, const Triangle& triangle, const Vec3& way) const {
  const auto item = static_cast<std::size_t>(hit.instance.item - items_.data());
  if (sums_.empty() || firsts_[item] == firsts_[item + 1]) return 0;
  const float chance = chance_in(sums_, firsts_[item] + hit.triangle);
  const float squared = glm::dot(way, way);
  return chance > 0 ? chance * squared * std::sqrt(squared) /
                          (triangle.area * std::abs(glm::dot(way, triangle.normal)))
                    : 0;
}

}  // namespace spinney::trace
