#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "spinney/assets/material.hpp"

namespace spinney {

/// Indexes every table that has a row for each of a material's maps.
enum MapSlot : std::uint8_t {
  base_color_slot,
  metallic_roughness_slot,
  normal_slot,
  occlusion_slot,
  emissive_slot,
  map_slot_count,
};

struct MapField {
  TextureMap Material::* member;
  std::string_view name;
};

inline constexpr std::array<MapField, map_slot_count> map_fields = {{
    {&Material::base_color_map, "base_color_map"},
    {&Material::metallic_roughness_map, "metallic_roughness_map"},
    {&Material::normal_map, "normal_map"},
    {&Material::occlusion_map, "occlusion_map"},
    {&Material::emissive_map, "emissive_map"},
}};

}  // namespace spinney
