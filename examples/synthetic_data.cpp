// Training data: objects in random poses and colours, seen by OpenCV cameras. Each shot has its
// picture, depths, a mask for each object, and the camera. Models on the command line join in.

#include <fstream>
#include <random>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

constexpr Intrinsics lens = {.fx = 400, .fy = 400, .cx = 159.5, .cy = 119.5};

/// fx, fy, cx and cy, and then [R|t] row by row.
void save_camera(const std::string& path, const OpenCvPose& pose) {
  std::ofstream file(path);
  file.precision(17);
  file << lens.fx << ' ' << lens.fy << ' ' << lens.cx << ' ' << lens.cy << '\n';
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) file << pose.rotation[column][row] << ' ';
    file << pose.translation[row] << '\n';
  }
}

}  // namespace

int main(int count, char** arguments) {
  Assets assets;
  Scene scene;
  const MaterialId paint = assets.materials.add({});
  std::vector objects = {
      create_mesh(scene, assets.geometries.add(make_box(60_cm)), paint),
      create_mesh(scene, assets.geometries.add(make_torus({40_cm, 12_cm})), paint)};
  for (int i = 1; i < count; ++i) objects.push_back(load_animated(scene, assets, arguments[i]));

  std::mt19937 random(7);
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::normal_distribution<float> normal;  // Four of these make a uniform rotation.

  Engine engine;
  for (int shot = 0; shot < 4; ++shot) {
    assets.materials.set(paint, {.base_color = {between(0, 1), between(0, 1), between(0, 1)}});
    for (const Entity object : objects) {
      scene.set_translation(object, {between(-1, 1), between(-0.5f, 0.5f), between(-1, 1)});
      scene.set_rotation(object, {normal(random), normal(random), normal(random), normal(random)});
    }
    const Angle azimuth = degrees(between(0, 360));
    const DVec3 eye = 6.0 * direction_at(azimuth, degrees(between(10, 60)));
    const OpenCvPose pose = opencv_pose({look_at(eye, DVec3(0))});
    const RenderOptions options = {
        .size = {320, 240}, .camera = from_opencv(lens, pose), .background = srgb(128, 128, 128)};

    const std::string stem = "shot_" + std::to_string(shot);
    save_image(stem + ".png", engine.render(scene, assets, options));
    save_camera(stem + "_camera.txt", pose);
    const Surfaces surfaces = engine.render_surfaces(scene, assets, options);
    save_npy(stem + "_depth.npy", surfaces.depth);
    for (std::size_t i = 0; i < objects.size(); ++i) {
      save_npy(stem + "_mask_" + std::to_string(i) + ".npy", mask_of(surfaces, scene, objects[i]));
    }
  }
}
