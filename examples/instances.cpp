// One mesh at many places, each with a colour and a morph weight of its own.

#include <array>
#include <cmath>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

/// A ball with one morph target, which draws it up into a drop.
Geometry make_drop() {
  const Geometry ball = make_sphere(0.4_m);
  GeometryData data{.indices = {ball.indices().begin(), ball.indices().end()}};
  GeometryData drawn_up = data;
  for (const Vec3& point : ball.positions()) {
    const float height = point.y / 0.8f + 0.5f;
    const float width = 1 - 0.6f * height * height;
    data.positions.push_back(point);
    drawn_up.positions.emplace_back(point.x * width, point.y + 1.3f * height * height,
                                    point.z * width);
  }
  data.normals = {ball.normals().begin(), ball.normals().end()};
  const Geometry drop(drawn_up);
  MorphTarget& target = data.morph_targets.emplace_back();
  for (std::size_t i = 0; i < data.positions.size(); ++i) {
    target.positions.push_back(drop.positions()[i] - data.positions[i]);
    target.normals.push_back(drop.normals()[i] - data.normals[i]);
  }
  return Geometry(data);
}

}  // namespace

int main() {
  constexpr std::size_t columns = 24;
  Instances instances(columns * 7);
  for (std::size_t i = 0; i < instances.count(); ++i) {
    const Vec3 place(i % columns, 0, i / columns);
    const float wave = 0.5f + 0.5f * std::sin(0.55f * place.x + 0.4f * place.z);
    instances.set_matrix(i, Transform{place});
    instances.set_color(i, {0.02f + 0.85f * wave, 0.25f, 0.45f - 0.4f * wave});
    instances.set_morph_weights(i, std::array{wave});
  }

  Assets assets;
  Scene scene;
  scene.add_mesh({assets.geometries.add(make_drop()), assets.materials.add({.roughness = 0.3f}),
                  scene.create()},
                 instances);
  save_image("instances.webp",
             render(scene, assets, {.size = {900, 240}, .camera = Orbit{0_deg, 30_deg, 8_deg}}));
}
