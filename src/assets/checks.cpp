#include "assets/checks.hpp"

#include <cmath>

#include "assets/material_maps.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"

namespace spinney {
namespace {

void require(bool holds, std::string_view name, double value, std::string_view expected) {
  if (!holds || !std::isfinite(value)) fail("{} is {:g}, but must be {}", name, value, expected);
}

void check_finite(std::string_view name, double value) { require(true, name, value, "finite"); }

void check_fraction(std::string_view name, double value) {
  require(value >= 0 && value <= 1, name, value, "from 0 to 1");
}

void check_not_negative(std::string_view name, double value) {
  require(value >= 0, name, value, "finite and not negative");
}

void check_positive(std::string_view name, double value) {
  require(value > 0, name, value, "finite and above 0");
}

void check_color(std::string_view name, const Color& color) {
  for (const float channel : {color.red, color.green, color.blue}) {
    if (!std::isfinite(channel) || channel < 0) {
      check_not_negative(fmt::format("a channel of {}", name), channel);
    }
  }
}

void check_map(const TextureMap& map) {
  require(map.uv_set == 0 || map.uv_set == 1, "uv_set", map.uv_set, "0 or 1");
  require(map.sampler.anisotropy >= 1 && map.sampler.anisotropy <= max_anisotropy, "anisotropy",
          map.sampler.anisotropy, "from 1 to 16");
  if (!is_finite(map.offset) || !is_finite(map.scale)) fail("the offset or scale is not finite");
  check_finite("rotation", map.rotation.in_radians());
}

void check_lens(const Perspective& lens) {
  require(lens.vertical_fov > 0_deg && lens.vertical_fov < 180_deg, "the field of view",
          lens.vertical_fov.in_degrees(), "between 0 and 180 degrees");
}

void check_lens(const Orthographic& lens) { check_positive("the height", lens.height.in_meters()); }

void check_lens(const Intrinsics& lens) {
  check_positive("fx", lens.fx);
  check_positive("fy", lens.fy);
  check_finite("cx", lens.cx);
  check_finite("cy", lens.cy);
}

void check_lens(const Panorama&) {}

template <class Distorting>
void check_lens(const Distorting& lens) {
  check_lens(lens.intrinsics);
  for (const double term : lens.distortion) check_finite("a term of distortion", term);
}

void check_layers(const Material& material) {
  require(material.ior >= 1 || material.ior == 0, "ior", material.ior, "1 or more, or 0");
  check_fraction("specular", material.specular);
  check_color("specular_color", material.specular_color);
  check_fraction("clearcoat", material.clearcoat);
  check_fraction("clearcoat_roughness", material.clearcoat_roughness);
  check_finite("clearcoat_normal_scale", material.clearcoat_normal_scale);
  check_color("sheen_color", material.sheen_color);
  check_fraction("sheen_roughness", material.sheen_roughness);
  check_fraction("transmission", material.transmission);
  check_not_negative("thickness", material.thickness.in_meters());
  check_color("attenuation_color", material.attenuation_color);
  if (material.attenuation_distance) {
    check_positive("attenuation_distance", material.attenuation_distance->in_meters());
  }
  check_not_negative("dispersion", material.dispersion);
  check_fraction("iridescence", material.iridescence);
  require(material.iridescence_ior >= 1, "iridescence_ior", material.iridescence_ior,
          "finite and 1 or more");
  check_not_negative("iridescence_thickness_min", material.iridescence_thickness_min);
  check_not_negative("iridescence_thickness_max", material.iridescence_thickness_max);
  check_fraction("anisotropy", material.anisotropy);
  check_finite("anisotropy_rotation", material.anisotropy_rotation.in_radians());
  check_fraction("diffuse_transmission", material.diffuse_transmission);
  check_color("diffuse_transmission_color", material.diffuse_transmission_color);
}

}  // namespace

void check_material(const Material& material) {
  check_color("base_color", material.base_color);
  check_fraction("opacity", material.opacity);
  check_fraction("metallic", material.metallic);
  check_fraction("roughness", material.roughness);
  check_color("emissive", material.emissive);
  check_not_negative("emissive_strength", material.emissive_strength);
  check_not_negative("alpha_cutoff", material.alpha_cutoff);
  check_finite("normal_scale", material.normal_scale);
  check_fraction("occlusion_strength", material.occlusion_strength);
  require(material.shininess >= 0 && material.shininess <= 10'000, "shininess", material.shininess,
          "from 0 to 10000");
  check_color("ambient_color", material.ambient_color);
  check_layers(material);
  const auto check_pixels = [](std::string_view name, float value) {
    require(value > 0 && value <= 64, name, value, "above 0 and at most 64");
  };
  check_pixels("line_width", material.line_width);
  check_pixels("point_size", material.point_size);
  for (const MapField& field : map_fields) {
    with_place(field.name, [&] { check_map(material.*field.member); });
  }
}

void check_camera(const Camera& camera) {
  std::visit([](const auto& lens) { check_lens(lens); }, camera.lens);
  if (camera.aspect_ratio) check_positive("aspect_ratio", *camera.aspect_ratio);
  const double near = camera.near_plane.value_or(0_m).in_meters();
  if (std::holds_alternative<Orthographic>(camera.lens)) {
    check_finite("the near plane", near);
  } else if (camera.near_plane) {
    check_positive("the near plane", near);
  }
  if (camera.far_plane) {
    const double far = camera.far_plane->in_meters();
    require(far > near, "the far plane", far, "finite and beyond the near plane");
  }
}

void check_light(const Light& light) {
  check_color("color", light.color);
  check_color("ground_color", light.ground_color);
  check_not_negative("intensity", light.intensity);
  if (light.range) check_positive("range", light.range->in_meters());
  require(light.decay >= 0 && light.decay <= 8, "decay", light.decay, "from 0 to 8");
  require(light.outer_cone > 0_deg && light.outer_cone <= 90_deg, "outer_cone",
          light.outer_cone.in_degrees(), "above 0 and at most 90 degrees");
  require(light.inner_cone >= 0_deg && light.inner_cone <= light.outer_cone, "inner_cone",
          light.inner_cone.in_degrees(), "from 0 degrees to outer_cone");
  check_not_negative("radius", light.radius.in_meters());
  require(light.angular_diameter >= 0_deg && light.angular_diameter < 180_deg, "angular_diameter",
          light.angular_diameter.in_degrees(), "0 or more and under 180 degrees");
  check_positive("width", light.width.in_meters());
  check_positive("height", light.height.in_meters());
  const ShadowMaps& maps = light.shadow;
  require(maps.size >= 16 && maps.size <= 8192, "shadow.size", maps.size, "from 16 to 8192");
  check_positive("shadow.first_cascade", maps.first_cascade.in_meters());
  if (maps.distance) check_positive("shadow.distance", maps.distance->in_meters());
  check_not_negative("shadow.near", maps.near.in_meters());
  check_not_negative("shadow.bias", maps.bias);
}

void check_fog(const Fog& fog) {
  for (const float channel : {fog.color.red, fog.color.green, fog.color.blue}) {
    check_fraction("a channel of color", channel);
  }
  if (const auto* linear = std::get_if<LinearFog>(&fog.thickness)) {
    check_not_negative("near", linear->near.in_meters());
    require(linear->far > linear->near, "far", linear->far.in_meters(), "finite and beyond near");
  } else {
    check_not_negative("density", std::get<ExponentialFog>(fog.thickness).density);
  }
}

}  // namespace spinney
