#include "geometry/more_shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/affine.hpp"
#include "core/function_ref.hpp"

namespace spinney {
namespace {

using Triangle = std::array<DVec3, 3>;

struct SurfacePoint {
  DVec3 position;
  DVec3 normal;
  glm::dvec2 uv;  ///< With v running up the picture.
};

void add_vertex(const SurfacePoint& vertex, GeometryData& data) {
  data.positions.emplace_back(vertex.position);
  data.normals.emplace_back(vertex.normal);
  data.uvs.emplace_back(vertex.uv.x, 1 - vertex.uv.y);
}

/// `vertex_at` takes the share of the way along each side. From the front, the second side lies
/// counter-clockwise of the first. Triangles without area are left out.
GeometryData make_surface(glm::ivec2 cells, FunctionRef<SurfacePoint(glm::dvec2)> vertex_at) {
  GeometryData data;
  for (int row = 0; row <= cells.y; ++row) {
    for (int column = 0; column <= cells.x; ++column) {
      add_vertex(vertex_at(glm::dvec2(column, row) / glm::dvec2(cells)), data);
    }
  }
  const auto add_triangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const std::vector<Vec3>& at = data.positions;
    if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a]) {
      data.indices.insert(data.indices.end(), {a, b, c});
    }
  };
  const auto pitch = static_cast<std::uint32_t>(cells.x) + 1;
  for (std::uint32_t corner = 0; corner + pitch < data.positions.size(); ++corner) {
    if (corner % pitch == pitch - 1) continue;
    add_triangle(corner, corner + 1, corner + pitch);
    add_triangle(corner + 1, corner + pitch + 1, corner + pitch);
  }
  return data.indices.empty() ? GeometryData() : data;
}

std::vector<DVec3> corners_of_solid(int faces) {
  constexpr double golden = std::numbers::phi;
  std::vector<DVec3> corners;
  const auto add_with_axes_cycled = [&](const DVec3& at) {
    corners.insert(corners.end(), {at, {at.y, at.z, at.x}, {at.z, at.x, at.y}});
  };
  for (const double a : {-1, 1}) {
    if (faces == 8) add_with_axes_cycled({a, 0, 0});
    for (const double b : {-1, 1}) {
      if (faces == 20) add_with_axes_cycled({a, b * golden, 0});
      if (faces == 12) add_with_axes_cycled({0, a / golden, b * golden});
      if (faces == 12) corners.emplace_back(a, b, -a * b);
      if (faces == 12 || faces == 4) corners.emplace_back(a, b, a * b);
    }
  }
  for (DVec3& corner : corners) corner = glm::normalize(corner);
  return corners;
}

/// Each face is found from its lowest-numbered corner, and cut into a fan from there.
std::vector<Triangle> hull_of(std::span<const DVec3> corners) {
  constexpr double rounding = 1e-9;
  std::vector<Triangle> triangles;
  for (std::size_t first = 0; first < corners.size(); ++first) {
    const DVec3 a = corners[first];
    for (const DVec3& b : corners.subspan(first + 1)) {
      for (const DVec3& c : corners.subspan(first + 1)) {
        const DVec3 normal = glm::cross(b - a, c - a);
        const auto rules_it_out = [&](const DVec3& other) {
          const double height = glm::dot(normal, other - a);
          if (std::abs(height) > rounding) return height > 0;
          return &other < &corners[first] ||
                 glm::dot(glm::cross(c - b, other - b), normal) < -rounding;
        };
        if (&b != &c && std::ranges::none_of(corners, rules_it_out)) triangles.push_back({a, b, c});
      }
    }
  }
  return triangles;
}

/// Longitude is taken from the triangle's middle, so that none straddles the seam or a pole.
void add_on_sphere(const Triangle& corners, double radius, bool is_smooth, GeometryData& data) {
  const auto longitude = [](const DVec3& at) { return std::atan2(at.z, -at.x) / (2 * pi) + 0.5; };
  const DVec3 outward =
      glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
  const double middle = longitude(corners[0] + corners[1] + corners[2]);
  for (const DVec3& corner : corners) {
    const DVec3 at = glm::normalize(corner);
    const double turn = std::abs(at.y) > 1 - 1e-12 ? 0 : std::remainder(longitude(at) - middle, 1);
    add_vertex({at * radius, is_smooth ? at : outward, {middle + turn, std::asin(at.y) / pi + 0.5}},
               data);
  }
}

}  // namespace

GeometryData make_ring(const RingShape& ring) {
  return make_surface({ring.cells.y, ring.cells.x}, [&](glm::dvec2 share) {
    const double angle = (ring.start + ring.sweep * share.y).in_radians();
    const glm::dvec2 at = glm::mix(ring.inner_radius, ring.outer_radius, share.x) *
                          glm::dvec2(std::cos(angle), std::sin(angle));
    return SurfacePoint{{at, 0}, {0, 0, 1}, (at / ring.outer_radius + 1.0) / 2.0};
  });
}

GeometryData make_lathe(const LatheShape& lathe) {
  const int last = static_cast<int>(lathe.outline.size()) - 1;
  if (last < 1) return {};
  const auto point = [&](int i) {
    return lathe.outline[static_cast<std::size_t>(std::clamp(i, 0, last))];
  };
  return make_surface({lathe.segments, last}, [&](glm::dvec2 share) {
    const auto i = static_cast<int>(std::lround(share.y * last));
    const double angle = (lathe.start + lathe.sweep * share.x).in_radians();
    const DVec3 outward(std::sin(angle), 0, std::cos(angle));
    const glm::dvec2 along = point(i + 1) - point(i - 1);
    return SurfacePoint{outward * point(i).x + DVec3(0, point(i).y, 0),
                        direction_or_zero(outward * along.y - DVec3(0, along.x, 0)), share};
  });
}

GeometryData make_knot(const KnotShape& knot) {
  const auto middle_at = [&](double angle) {
    const double twist = angle * knot.q / knot.p;
    const double reach = 2 + std::cos(twist);
    return DVec3(reach * std::cos(angle), reach * std::sin(angle), std::sin(twist)) *
           (knot.radius / 2);
  };
  return make_surface(knot.cells, [&](glm::dvec2 share) {
    const double angle = 2 * pi * knot.p * share.x;
    const DVec3 here = middle_at(angle);
    const DVec3 ahead = middle_at(angle + 0.01);
    const DVec3 side = direction_or_zero(glm::cross(ahead - here, ahead + here));
    const DVec3 out = direction_or_zero(glm::cross(side, ahead - here));
    const DVec3 normal = side * std::sin(2 * pi * share.y) - out * std::cos(2 * pi * share.y);
    return SurfacePoint{here + normal * knot.tube, normal, share};
  });
}

GeometryData make_regular_solid(int faces, double radius, int cuts) {
  GeometryData data;
  for (const Triangle& face : hull_of(corners_of_solid(faces))) {
    const auto at = [&](double i, double j) {
      return face[0] +
             ((face[1] - face[0]) * i + (face[2] - face[0]) * j) / static_cast<double>(cuts);
    };
    for (int i = 0; i < cuts; ++i) {
      for (int j = 0; i + j < cuts; ++j) {
        add_on_sphere({at(i, j), at(i + 1, j), at(i, j + 1)}, radius, cuts > 1, data);
        if (i + j + 1 < cuts) {
          add_on_sphere({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)}, radius, true, data);
        }
      }
    }
  }
  return data;
}

}  // namespace spinney
