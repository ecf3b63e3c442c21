#pragma once

#include <fmt/core.h>

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "core/srgb.hpp"
#include "support/gltf_text.hpp"
#include "support/mesh_files.hpp"
#include "support/shot.hpp"

namespace spinney::test {

using namespace std::string_literals;

inline constexpr const char* triangle_obj = "v 0 0 0\nv 1.5 0 0\nv 0 2 0.5\nf 1 2 3\n";

class Import : public testing::Test {
 protected:
  [[nodiscard]] Model load(std::string_view name, std::string_view content) const {
    return load_model(ModelBytes{as_bytes(content), std::string(name), folder.path()}, options);
  }

  [[nodiscard]] static Box bounds_of(const Model& model, std::optional<Duration> time = {}) {
    Shot shot;
    const Entity root = instantiate(shot.scene, shot.assets, model).root;
    if (time) set_animation_time(shot.scene, root, *time, 1);
    return bounds(shot.scene, shot.assets);
  }

  /// That it is the triangle of `triangle_obj`.
  [[nodiscard]] testing::AssertionResult is_triangle(std::string_view name,
                                                     std::string_view content) const {
    const Model model = load(name, content);
    if (ModelData::of(model).geometries.at(0).triangle_count() != 1) {
      return testing::AssertionFailure() << "not one triangle: " << content;
    }
    return is_near(bounds_of(model).size(), {1.5, 2, 0.5}) << content;
  }

  /// With a vertex for each corner, in the order of the faces.
  [[nodiscard]] static GeometryData corners_of(const Model& model, std::size_t geometry = 0) {
    const GeometryData data = ModelData::of(model).geometries.at(geometry).to_data();
    GeometryData corners = {.topology = data.topology};
    for (const std::uint32_t index : ModelData::of(model).geometries[geometry].indices()) {
      corners.positions.push_back(data.positions[index]);
      if (!data.normals.empty()) corners.normals.push_back(data.normals[index]);
      if (!data.uvs.empty()) corners.uvs.push_back(data.uvs[index]);
      if (!data.colors.empty()) corners.colors.push_back(data.colors[index]);
    }
    return corners;
  }

  /// What the first geometry's corner has, in sRGB.
  [[nodiscard]] static DVec3 color_at(const Model& model, std::size_t corner) {
    const Vec4 color = corners_of(model).colors.at(corner);
    return {srgb_level(color.r), srgb_level(color.g), srgb_level(color.b)};
  }

  [[nodiscard]] static ModelData::Surface surface_at(const Model& model, std::size_t index = 0) {
    return ModelData::of(model).surfaces.at(index);
  }

  [[nodiscard]] static Image map_of(const Model& model, MapSlot slot, std::size_t surface = 0) {
    return ModelData::of(model)
        .textures.at(surface_at(model, surface).textures[slot].value_or(SIZE_MAX))
        .to_image();
  }

  ScratchFolder folder;
  LoadOptions options;
};

[[nodiscard]] inline std::string png_of_color(Pixel color) { return png_of({{1, 1}, {color}}); }

}  // namespace spinney::test
