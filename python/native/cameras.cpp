#include "assets.hpp"
#include "calls.hpp"

namespace spinney::python {
namespace {

using Planes = std::pair<std::optional<double>, std::optional<double>>;

/// `numbers` are fx, fy, cx and cy, and then any terms of distortion.
Camera camera_of_kind(std::string_view kind, const std::vector<double>& numbers, Size size,
                      const Planes& planes) {
  if (numbers.size() < 4) throw Error("a lens has at least four numbers");
  Camera camera = opencv_camera({numbers[0], numbers[1], numbers[2], numbers[3]},
                                {{numbers.begin() + 4, numbers.end()}, kind == "fisheye"});
  if (kind == "orthographic") camera.lens = Orthographic{meters(size.height / numbers[1])};
  if (kind == "panorama") camera.lens = Panorama();
  if (planes.first) camera.near_plane = meters(*planes.first);
  if (planes.second) camera.far_plane = meters(*planes.second);
  return camera;
}

PlacedCamera make_camera(const DAffine& pose, std::string_view kind,
                         const std::vector<double>& numbers, const std::array<int, 2>& sides,
                         const Planes& planes) {
  const glm::dmat3 axes(pose);
  const glm::dmat3 error = glm::transpose(axes) * axes - glm::dmat3(1);
  const double off = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]);
  if (!(off < 0.01 && glm::determinant(axes) > 0)) {
    throw Error("a camera's pose must hold a rotation, with no scale");
  }
  const Size size = to_size(sides);
  PlacedCamera placed = {pose, camera_of_kind(kind, numbers, size, planes), size};
  static_cast<void>(pixel_of(placed.viewpoint_in(), size, DVec3(0)));  // That checks it.
  return placed;
}

/// fx, fy, cx and cy.
std::vector<double> lens_of(const py::handle& matrix) {
  const glm::dmat3 rows = ArrayView<const glm::dmat3>(matrix).exactly(1)[0];
  if (rows[0].y != 0 || rows[1].x != 0 || rows[2] != DVec3(0, 0, 1)) {
    throw Error("K must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]");
  }
  return {rows[0].x, rows[1].y, rows[0].z, rows[1].z};
}

PlacedCamera camera_from_opencv(const py::handle& matrix, const py::handle& rotation,
                                const py::handle& translation, const std::vector<double>& terms,
                                bool is_fisheye, const std::array<int, 2>& sides,
                                const Planes& planes) {
  // It is read by rows, and so transposed.
  const glm::dmat3 world_from_camera = ArrayView<const glm::dmat3>(rotation).exactly(1)[0];
  const DVec3 eye = glm::inverse(glm::transpose(world_from_camera)) *
                    -ArrayView<const DVec3>(translation).exactly(1)[0];
  std::vector<double> numbers = lens_of(matrix);
  numbers.insert(numbers.end(), terms.begin(), terms.end());
  return make_camera({world_from_camera[0], -world_from_camera[1], -world_from_camera[2], eye},
                     is_fisheye ? "fisheye" : "perspective", numbers, sides, planes);
}

/// The arguments that make it again.
py::tuple state_of(const PlacedCamera& placed) {
  const Camera& camera = placed.camera;
  const auto [fx, fy, cx, cy] = opencv_intrinsics(camera, placed.size);
  std::vector<double> numbers = {fx, fy, cx, cy};
  std::string_view kind = "perspective";
  if (const auto* lens = std::get_if<RadialTangential>(&camera.lens)) {
    numbers.insert(numbers.end(), lens->distortion.begin(), lens->distortion.end());
  } else if (const auto* fisheye = std::get_if<Fisheye>(&camera.lens)) {
    numbers.insert(numbers.end(), fisheye->distortion.begin(), fisheye->distortion.end());
    kind = "fisheye";
  }
  if (std::holds_alternative<Orthographic>(camera.lens)) kind = "orthographic";
  if (std::holds_alternative<Panorama>(camera.lens)) kind = "panorama";
  const auto plain = [](std::optional<Length> plane) {
    return plane ? std::optional(plane->in_meters()) : std::nullopt;
  };
  return py::make_tuple(to_rows(placed.world_from_camera), kind, numbers,
                        std::pair(placed.size.width, placed.size.height),
                        Planes(plain(camera.near_plane), plain(camera.far_plane)));
}

py::bytearray project_points(const PlacedCamera& camera, const py::handle& array) {
  const std::vector<DVec3> points = ArrayView<const DVec3>(array).copy();
  std::vector<glm::dvec2> pixels;
  for (const std::optional<glm::dvec2>& pixel : result_of_released(
           [&](Progress&) { return pixels_of(camera.viewpoint_in(), camera.size, points); })) {
    pixels.push_back(pixel.value_or(glm::dvec2(NAN)));
  }
  return to_buffer(pixels);
}

py::bytearray rays_of_pixels(const PlacedCamera& camera, const py::handle& array) {
  const std::vector<glm::dvec2> pixels = ArrayView<const glm::dvec2>(array).copy();
  std::vector<Ray> rays;
  for (const std::optional<Ray>& ray : result_of_released(
           [&](Progress&) { return rays_through(camera.viewpoint_in(), camera.size, pixels); })) {
    rays.push_back(ray.value_or(Ray{DVec3(NAN), DVec3(NAN)}));
  }
  return to_buffer(rays);
}

}  // namespace

void bind_cameras(py::module_& module) {
  py::class_<PlacedCamera>(module, "Camera")
      .def(py::init([](const Rows& pose, std::string_view kind, const std::vector<double>& numbers,
                       const std::array<int, 2>& sides, const Planes& planes) {
        return make_camera(to_affine(pose), kind, numbers, sides, planes);
      }))
      .def_static("from_opencv", camera_from_opencv)
      .def("state", state_of)
      .def("size",
           [](const PlacedCamera& camera) {
             return std::pair(camera.size.width, camera.size.height);
           })
      .def("project", project_points)
      .def("rays", rays_of_pixels);

  module.def("lens_of", lens_of);
  module.def("load_nerf_cameras",
             [](const std::string& path, const std::optional<std::array<int, 2>>& sides) {
               std::vector<PlacedCamera> cameras;
               for (const NerfFrame& frame : load_nerf_cameras(
                        path, sides ? std::optional(to_size(*sides)) : std::nullopt)) {
                 cameras.push_back(PlacedCamera::of(frame.viewpoint, frame.size));
               }
               return cameras;
             });
  module.def("encode_nerf_cameras",
             [](const std::vector<std::pair<PlacedCamera, std::string>>& all) {
               std::vector<NerfFrame> frames;
               frames.reserve(all.size());
               for (const auto& [camera, picture] : all) {
                 frames.push_back({camera.viewpoint_in(), camera.size, picture});
               }
               return py::bytes(encode_nerf_cameras(frames));
             });
}

}  // namespace spinney::python
