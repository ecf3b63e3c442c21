// Geometries that a file gives by their parameters. The defaults are three.js's.

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.hpp"
#include "formats/three/reader.hpp"
#include "geometry/more_shapes.hpp"
#include "spinney/geometry/shapes.hpp"

namespace spinney::three {
namespace {

class Parameters {
 public:
  Parameters(const Json& json, ReadContext& reading, Budget& budget)
      : json_(json), reading_(reading), budget_(budget) {}

  [[nodiscard]] double number(std::string_view key, double fallback) const {
    return json_[key].number_or(fallback);
  }
  [[nodiscard]] Length length(std::string_view key, double fallback = 1) const {
    if (number(key, fallback) < 0) {
      reading_.warn(json_[key], "it is negative, and is taken without its sign");
    }
    return meters(std::abs(number(key, fallback)));
  }
  [[nodiscard]] Angle angle(std::string_view key, Angle fallback = {}) const {
    return radians(number(key, fallback.in_radians()));
  }
  [[nodiscard]] int segments(std::string_view key, int fallback = 1, int least = 1) const {
    return static_cast<int>(std::clamp<double>(number(key, fallback), least, 1e9));
  }

  /// Counts the vertices of grids of these sizes against the limit, and only then makes the shape.
  [[nodiscard]] GeometryData make(std::initializer_list<glm::dvec2> grids,
                                  FunctionRef<GeometryData()> build) const {
    return json_.with_place([&] {
      for (const glm::dvec2& cells : grids) {
        const double count = (cells.x + 1) * (cells.y + 1);
        budget_.spend_vertices(count);
        reading_.max_shape_vertices -= count;
        if (reading_.max_shape_vertices < 0) {
          fail(ErrorKind::limit,
               "its parameters ask for {:.0f} vertices, which is too many for so small a file",
               count);
        }
      }
      return build();
    });
  }

  [[nodiscard]] const Json& json() const { return json_; }

 private:
  const Json& json_;
  ReadContext& reading_;
  Budget& budget_;
};

GeometryData read_box(const Parameters& given) {
  const BoxShape box = {given.length("width"),
                        given.length("height"),
                        given.length("depth"),
                        given.segments("widthSegments"),
                        given.segments("heightSegments"),
                        given.segments("depthSegments")};
  const DVec3 cells(box.width_segments, box.height_segments, box.depth_segments);
  return given.make({{2 * cells.x, cells.y}, {2 * cells.y, cells.z}, {2 * cells.z, cells.x}},
                    [&] { return make_box(box).to_data(); });
}

GeometryData read_plane(const Parameters& given) {
  const PlaneShape plane = {given.length("width"), given.length("height"),
                            given.segments("widthSegments"), given.segments("heightSegments")};
  return given.make({{plane.width_segments, plane.height_segments}},
                    [&] { return make_plane(plane).to_data(); });
}

GeometryData read_sphere(const Parameters& given) {
  const SphereShape sphere = {given.length("radius"),
                              given.segments("widthSegments", 32, 3),
                              given.segments("heightSegments", 16, 2),
                              given.angle("phiStart"),
                              given.angle("phiLength", 360_deg),
                              given.angle("thetaStart"),
                              given.angle("thetaLength", 180_deg)};
  return given.make({{sphere.width_segments, sphere.height_segments}},
                    [&] { return make_sphere(sphere).to_data(); });
}

GeometryData read_tube(const Parameters& given, Length top, Length bottom) {
  const CylinderShape tube = {top,
                              bottom,
                              given.length("height"),
                              given.segments("radialSegments", 32, 3),
                              given.segments("heightSegments"),
                              given.json()["openEnded"].is_true(),
                              given.angle("thetaStart"),
                              given.angle("thetaLength", 360_deg)};
  return given.make({{tube.radial_segments, tube.height_segments}},
                    [&] { return make_cylinder(tube).to_data(); });
}

GeometryData read_cylinder(const Parameters& given) {
  return read_tube(given, given.length("radiusTop"), given.length("radiusBottom"));
}

GeometryData read_cone(const Parameters& given) {
  return read_tube(given, 0_m, given.length("radius"));
}

GeometryData read_torus(const Parameters& given) {
  const TorusShape torus = {given.length("radius"),
                            given.length("tube", 0.4),
                            given.segments("radialSegments", 12, 2),
                            given.segments("tubularSegments", 48, 3),
                            given.angle("arc", 360_deg),
                            given.angle("thetaStart"),
                            given.angle("thetaLength", 360_deg)};
  return given.make({{torus.radial_segments, torus.tubular_segments}},
                    [&] { return make_torus(torus).to_data(); });
}

GeometryData read_capsule(const Parameters& given) {
  // Its height was its "length" before r175.
  const CapsuleShape capsule = {
      given.length("radius"), given.length("height", given.number("length", 1)),
      given.segments("capSegments", 4), given.segments("radialSegments", 8, 3),
      given.segments("heightSegments")};
  return given.make(
      {{capsule.radial_segments, 2.0 * capsule.cap_segments + capsule.height_segments}},
      [&] { return make_capsule(capsule).to_data(); });
}

GeometryData read_disc(const Parameters& given, double inner, double outer, glm::ivec2 cells) {
  const RingShape ring = {inner, outer, cells, given.angle("thetaStart"),
                          given.angle("thetaLength", 360_deg)};
  return given.make({cells}, [&] { return make_ring(ring); });
}

GeometryData read_circle(const Parameters& given) {
  return read_disc(given, 0, given.number("radius", 1), {given.segments("segments", 32, 3), 1});
}

GeometryData read_ring(const Parameters& given) {
  return read_disc(given, given.number("innerRadius", 0.5), given.number("outerRadius", 1),
                   {given.segments("thetaSegments", 32, 3), given.segments("phiSegments")});
}

GeometryData read_lathe(const Parameters& given) {
  LatheShape lathe = {{},
                      given.segments("segments", 12),
                      given.angle("phiStart"),
                      std::clamp(given.angle("phiLength", 360_deg), 0_deg, 360_deg)};
  for (const Json& point : given.json().required("points").items()) {
    lathe.outline.push_back(point.is_array()
                                ? point.vector_or(glm::dvec2(0))
                                : glm::dvec2(point["x"].number_or(0), point["y"].number_or(0)));
  }
  return given.make({{lathe.segments, lathe.outline.size()}}, [&] { return make_lathe(lathe); });
}

GeometryData read_knot(const Parameters& given) {
  const KnotShape knot = {
      given.number("radius", 1),
      given.number("tube", 0.4),
      {given.segments("tubularSegments", 64), given.segments("radialSegments", 8)},
      given.number("p", 2),
      given.number("q", 3)};
  return given.make({knot.cells}, [&] { return make_knot(knot); });
}

template <int Faces>
GeometryData read_solid(const Parameters& given) {
  const int cuts = given.segments("detail", 0, 0) + 1;
  const double radius = given.number("radius", 1);
  constexpr int triangles = Faces == 12 ? 36 : Faces;
  return given.make({{3.0 * triangles * cuts - 1, cuts - 1}},
                    [&] { return make_regular_solid(Faces, radius, cuts); });
}

struct Kind {
  std::string_view name;
  GeometryData (*read)(const Parameters&);
};

constexpr auto kinds = std::to_array<Kind>({
    {"Box", read_box},
    {"Capsule", read_capsule},
    {"Circle", read_circle},
    {"Cone", read_cone},
    {"Cylinder", read_cylinder},
    {"Dodecahedron", read_solid<12>},
    {"Icosahedron", read_solid<20>},
    {"Lathe", read_lathe},
    {"Octahedron", read_solid<8>},
    {"Plane", read_plane},
    {"Ring", read_ring},
    {"Sphere", read_sphere},
    {"Tetrahedron", read_solid<4>},
    {"Torus", read_torus},
    {"TorusKnot", read_knot},
});

}  // namespace

std::optional<GeometryData> read_shape(const Json& json, ReadContext& reading, Budget& budget) {
  const std::string_view type = json["type"].text_or("");
  // Before r125 each had a twin, such as BoxBufferGeometry.
  const std::string_view name =
      type.substr(0, std::min(type.find("Buffer"), type.find("Geometry")));
  const auto* kind = std::ranges::find(kinds, name, &Kind::name);
  return kind != kinds.end() ? std::optional(kind->read({json, reading, budget})) : std::nullopt;
}

}  // namespace spinney::three
