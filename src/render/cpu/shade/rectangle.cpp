// The shares of a surface's lobes that a rectangular light covers.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/rectangle.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/rectangle-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Cuts all edges but the last, and makes that the one along the horizon.
void cut_at_horizon(std::span<OutlineEdge> edges, const Float3& up) {
  const Float zero = splat(0.0f);
  const Float3 nowhere = all_three(zero);
  OutlineEdge horizon = {nowhere, nowhere};
  for (OutlineEdge& edge : edges.first(edges.size() - 1)) {
    const Float from_height = dot(edge.from, up);
    const Float to_height = dot(edge.to, up);
    const FloatMask starts_above = from_height > zero;
    const FloatMask ends_above = to_height > zero;
    const Float3 crossing = select(
        hn::Xor(starts_above, ends_above),
        edge.from + (edge.to - edge.from) * (from_height / (from_height - to_height)), nowhere);
    horizon.from = select(hn::AndNot(ends_above, starts_above), crossing, horizon.from);
    horizon.to = select(hn::AndNot(starts_above, ends_above), crossing, horizon.to);
    edge = {select(starts_above, edge.from, crossing), select(ends_above, edge.to, crossing)};
  }
  edges.back() = horizon;
}

Float form_factor(std::span<const OutlineEdge> edges, const Float3& normal) {
  Float total = splat(0.0f);
  for (const OutlineEdge& edge : edges) {
    const Float3 pole = cross(edge.from, edge.to - edge.from);
    const Float squared = dot(pole, pole);
    if (!any(squared > splat(0.0f))) continue;  // Mostly, the horizon cuts nothing.
    const Float sine = hn::Sqrt(squared + splat(1e-36f));
    total = total + arctangent(sine, dot(edge.from, edge.to)) * dot(pole, normal) / sine;
  }
  return saturate(hn::Abs(total) * splat(0.5f / pi_f));
}

}  // namespace

Outline outline_above(const DrawLight& light, const Float3& position, const Float3& normal) {
  const Float3 way = splat(light.position) - position;
  const Float3 reach = abs(way) + splat(glm::abs(light.half_width) + glm::abs(light.half_height));
  const Float scale = splat(1.0f) / hn::Max(largest(reach), splat(1e-30f));
  const Float3 middle = way * scale;
  const Float3 across = splat(light.half_width) * scale;
  const Float3 along = splat(light.half_height) * scale;
  const std::array corners = {middle - across - along, middle + across - along,
                              middle + across + along, middle - across + along};
  Outline outline;
  for (std::size_t i = 0; i < 4; ++i) outline[i] = {corners[i], corners[(i + 1) % 4]};
  cut_at_horizon(outline, normal);
  return outline;
}

Float cosine_share(const Outline& outline, const Float3& normal) {
  return form_factor(outline, normal);
}

Float lobe_share(const Outline& outline, const Float3& normal, const Float3& tangent,
                 const Float3& to_eye, const Alphas& alphas) {
  const Float one = splat(1.0f);
  const auto width_of = [&](Float alpha) HWY_ATTR {
    return (alpha + alpha) / hn::Sqrt(one + (alpha + alpha) * alpha);
  };
  const Float3 bitangent = cross(normal, tangent);
  const Float lean_x = dot(to_eye, tangent) * (one - alphas.along * alphas.along);
  const Float lean_y = dot(to_eye, bitangent) * (one - alphas.across * alphas.across);
  const Float cosine = hn::Sqrt(
      hn::Max(one - lean_x * lean_x - lean_y * lean_y, splat(min_lobe_cosine * min_lobe_cosine)));

  const Float3 peak = normal * cosine - tangent * lean_x - bitangent * lean_y;
  const Float3 first = (normal * lean_x + tangent * cosine) * width_of(alphas.along);
  const Float3 second = (normal * lean_y + bitangent * cosine) * width_of(alphas.across);
  const Float inverse_volume = one / dot(cross(first, second), peak);
  const Matrix inverse = {{cross(second, peak) * inverse_volume, one},
                          {cross(peak, first) * inverse_volume, one},
                          {cross(first, second) * inverse_volume, one}};
  std::array<OutlineEdge, std::tuple_size_v<Outline> + 1> stretched;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    stretched[i] = {transform_vector(inverse, outline[i].from),
                    transform_vector(inverse, outline[i].to)};
  }
  const Float3 up = splat(Vec3(0, 0, 1));
  cut_at_horizon(stretched, up);

  const Float3 rise = {dot(first, normal), dot(second, normal), cosine};
  return saturate(form_factor(stretched, up) * splat(2.0f) / (one + cosine / length(rise)));
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
