// A stalk on a chain of joints, which are ordinary entities, bent further in each copy.

#include <algorithm>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

constexpr int joint_count = 9;
constexpr float bone_length = 0.4f;

/// It stands on the origin, and each vertex follows the two joints that it lies between.
Geometry make_stalk() {
  constexpr float height = bone_length * (joint_count - 1);
  GeometryData data =
      make_cone({.radius = 0.3_m, .height = meters(height), .height_segments = 48}).to_data();
  for (Vec3& position : data.positions) {
    position.y += height / 2;
    const float along = position.y / bone_length;
    const auto below = static_cast<std::uint16_t>(std::clamp(along, 0.0f, joint_count - 2.0f));
    const float share = along - static_cast<float>(below);
    data.influences.push_back({{below, static_cast<std::uint16_t>(below + 1)}, {1 - share, share}});
  }
  return Geometry(data);
}

}  // namespace

int main() {
  Assets assets;
  Scene scene;
  const GeometryId stalk = assets.geometries.add(make_stalk());
  const MaterialId green =
      assets.materials.add({.base_color = srgb(70, 150, 70), .roughness = 0.35f});
  for (int copy = -3; copy <= 3; ++copy) {
    Skeletal skeletal;
    for (int joint = 0; joint < joint_count; ++joint) {
      const Transform place =
          joint == 0
              ? Transform{{1.7 * copy, 0, 0}}
              : Transform{{0, bone_length, 0}, rotation_about({0, 0, -1}, 2.5_deg * copy * joint)};
      skeletal.joints.push_back(
          scene.create("joint", place, joint == 0 ? Entity() : skeletal.joints.back()));
      skeletal.inverse_binds.emplace_back(to_matrix({{0, -double{bone_length} * joint, 0}}));
    }
    scene.set_skeletal(create_mesh(scene, stalk, green), skeletal);
  }
  save_image("skinning.webp",
             render(scene, assets, {.size = {900, 240}, .camera = Orbit{0_deg, 10_deg, 6_deg}}));
}
