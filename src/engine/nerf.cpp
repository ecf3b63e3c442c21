// In this format the picture's corner is (0, 0), so its principal point is half a pixel more than
// OpenCV's. A camera looks down its -z with +y up, as ours does.

#include "spinney/engine/nerf.hpp"

#include <algorithm>
#include <cmath>

#include "assets/lenses.hpp"
#include "core/affine.hpp"
#include "core/limits.hpp"
#include "core/system/read_file.hpp"
#include "core/text.hpp"
#include "engine/viewpoint.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/json.hpp"
#include "spinney/engine/opencv.hpp"

namespace spinney {
namespace {

/// A frame's keys, and for those that it lacks the file's.
struct NerfKeys {
  const Json& root;
  const Json& frame;

  const Json& operator[](std::string_view key) const { return frame[key] ? frame[key] : root[key]; }
};

std::optional<Size> stated_size(const NerfKeys& keys) {
  if (!keys["w"] || !keys["h"]) return std::nullopt;
  return limits::checked_picture_size(static_cast<std::int64_t>(keys["w"].count()),
                                      static_cast<std::int64_t>(keys["h"].count()));
}

/// For a picture of `size`.
Intrinsics nerf_intrinsics(const NerfKeys& keys, Size size) {
  const auto focal = [&](std::string_view length, std::string_view angle, int side) {
    if (keys[length]) return keys[length].number();
    if (!keys[angle]) return 0.0;
    const double radians = keys[angle].number();
    if (!(radians > 0 && radians < pi)) {
      fail("{} is {}, but must be in radians, from 0 to π", angle, radians);
    }
    return side / (2 * std::tan(radians / 2));
  };
  const double fx = focal("fl_x", "camera_angle_x", size.width);
  const double fy = focal("fl_y", "camera_angle_y", size.height);
  if (fx == 0 && fy == 0) fail("it has no lens: neither fl_x nor camera_angle_x");
  return {fx != 0 ? fx : fy, fy != 0 ? fy : fx, keys["cx"].number_or(size.width / 2.0) - 0.5,
          keys["cy"].number_or(size.height / 2.0) - 0.5};
}

Viewpoint nerf_viewpoint(const NerfKeys& keys, const Transform& pose, Size size) {
  const std::string model = to_lower(keys["camera_model"].text_or("opencv"));
  if (model == "equirectangular") return {pose, {Panorama()}};
  const Size stated = stated_size(keys).value_or(size);
  const Intrinsics given = nerf_intrinsics(keys, stated);
  const glm::dvec2 scale(1.0 * size.width / stated.width, 1.0 * size.height / stated.height);
  const Intrinsics lens = {given.fx * scale.x, given.fy * scale.y, (given.cx + 0.5) * scale.x - 0.5,
                           (given.cy + 0.5) * scale.y - 0.5};
  if (model == "orthophoto") return orthographic_viewpoint(pose, lens, size);

  const auto term = [&](std::string_view key) { return keys[key].number_or(0); };
  if (term("k5") != 0 || term("k6") != 0) fail("k5 and k6 must be 0");
  if (model == "opencv_fisheye" || keys["is_fisheye"].flag_or(false)) {
    return {pose, opencv_camera(lens, {{term("k1"), term("k2"), term("k3"), term("k4")}, true})};
  }
  constexpr auto pinholes = std::to_array<std::string_view>(
      {"opencv", "pinhole", "simple_pinhole", "radial", "simple_radial"});
  if (std::ranges::count(pinholes, model) == 0) {
    fail("the camera model \"{}\" is not supported", keys["camera_model"].text());
  }
  // Here k4 multiplies r⁸, which OpenCV's model has no term for.
  if (term("k4") != 0) fail("k4 must be 0 unless the lens is a fisheye");
  const std::vector terms = {term("k1"), term("k2"), term("p1"), term("p2"), term("k3")};
  return {pose, terms == std::vector(5, 0.0) ? opencv_camera(lens) : opencv_camera(lens, {terms})};
}

Transform nerf_pose(const Json& json) {
  const std::span<const Json> rows = json.items();
  if (rows.size() != 3 && rows.size() != 4) json.fail("expected 4 rows of 4 numbers");
  const glm::dvec4 none(0);
  if (rows.size() == 4 && glm::distance(rows[3].vector_or(none), glm::dvec4(0, 0, 0, 1)) > 1e-5) {
    json.fail("its last row is not 0, 0, 0, 1: it may be transposed");
  }
  const DAffine matrix = glm::transpose(
      glm::dmat3x4(rows[0].vector_or(none), rows[1].vector_or(none), rows[2].vector_or(none)));
  // Files from Blender may carry the scale of the camera's parent.
  const glm::dmat3 axes(direction_or_zero(matrix[0]), direction_or_zero(matrix[1]),
                        direction_or_zero(matrix[2]));
  if (!(glm::determinant(axes) > 0.9999)) json.fail("its first three columns are not a rotation");
  return without_scale(matrix);
}

JsonObject nerf_lens_json(const NerfFrame& frame) {
  const Camera& camera = frame.viewpoint.camera;
  const Intrinsics lens = opencv_intrinsics(camera, frame.size);
  const bool is_panorama = std::holds_alternative<Panorama>(camera.lens);
  const bool is_orthographic = std::holds_alternative<Orthographic>(camera.lens);
  const bool is_fisheye = std::holds_alternative<Fisheye>(camera.lens);
  const char* pinhole = is_fisheye ? "OPENCV_FISHEYE" : "OPENCV";
  const char* other = is_panorama ? "EQUIRECTANGULAR" : "ORTHOPHOTO";
  const bool has_angles = !is_panorama && !is_orthographic && !is_fisheye;
  JsonObject json = {
      {"camera_model", is_panorama || is_orthographic ? other : pinhole},
      {"is_fisheye", only_if(is_fisheye, true)},
      {"camera_angle_x", only_if(has_angles, 2 * std::atan(frame.size.width / (2 * lens.fx)))},
      {"camera_angle_y", only_if(has_angles, 2 * std::atan(frame.size.height / (2 * lens.fy)))},
      {"fl_x", is_panorama ? lens.fx * pi : lens.fx},
      {"fl_y", is_panorama ? lens.fy * pi : lens.fy},
      {"cx", lens.cx + 0.5},
      {"cy", lens.cy + 0.5},
      {"w", frame.size.width},
      {"h", frame.size.height}};
  const std::vector<std::string_view> names =
      is_fisheye ? std::vector<std::string_view>{"k1", "k2", "k3", "k4"}
                 : std::vector<std::string_view>{"k1", "k2", "p1", "p2", "k3"};
  const std::span<const double> terms = distortion_of(camera);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (i < names.size()) json.add(names[i], terms[i]);
    if (i >= names.size() && terms[i] != 0) {
      fail("transforms.json cannot hold a lens's k4, k5 and k6");
    }
  }
  return json;
}

}  // namespace

std::vector<NerfFrame> load_nerf_cameras(const std::filesystem::path& path,
                                         std::optional<Size> size) {
  constexpr Size size_in_the_paper = {800, 800};
  return with_file(path.string(), [&] {
    const SharedBytes content = read_file(path);
    std::string storage;
    const JsonDocument document(to_utf8(as_text(content.bytes), storage));
    std::vector<NerfFrame> frames;
    for (const Json& json : document.root().required("frames").items()) {
      const NerfKeys keys = {document.root(), json};
      NerfFrame& frame = frames.emplace_back();
      const Transform pose = nerf_pose(json.required("transform_matrix"));
      frame.picture = json["file_path"].text_or("");
      frame.depth = json["depth_file_path"].text_or("");
      json.with_place([&] {
        if (!size && !stated_size(keys) && (keys["fl_x"] || keys["cx"])) {
          fail("its lens is in pixels, but it has no keys w and h; give `size`");
        }
        frame.size = size.value_or(stated_size(keys).value_or(size_in_the_paper));
        frame.viewpoint = nerf_viewpoint(keys, pose, frame.size);
        check_viewpoint(frame.viewpoint, frame.size);
      });
    }
    if (frames.empty()) fail("it has no frames");
    return frames;
  });
}

std::string encode_nerf_cameras(std::span<const NerfFrame> frames) {
  if (frames.empty()) fail("encode_nerf_cameras: there are no frames");
  for (const NerfFrame& frame : frames) check_viewpoint(frame.viewpoint, frame.size);
  const JsonObject first = nerf_lens_json(frames[0]);
  const bool share_a_lens = std::ranges::all_of(
      frames, [&](const NerfFrame& frame) { return nerf_lens_json(frame).text() == first.text(); });
  JsonObject root = share_a_lens ? first : JsonObject();
  root.add(
      "frames", array_of(frames, [&](const NerfFrame& frame) {
        JsonObject json = share_a_lens ? JsonObject() : nerf_lens_json(frame);
        json.add("file_path", only_if(!frame.picture.empty(), JsonText::of_path(frame.picture)));
        json.add("depth_file_path", only_if(!frame.depth.empty(), JsonText::of_path(frame.depth)));
        const Transform& pose = frame.viewpoint.pose;
        json.add("transform_matrix", rows_json(to_matrix({pose.translation, pose.rotation})));
        return json;
      }));
  return root.formatted(2);
}

}  // namespace spinney
