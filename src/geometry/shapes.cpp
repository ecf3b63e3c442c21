#include "spinney/geometry/shapes.hpp"

#include <cmath>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/function_ref.hpp"
#include "core/limits.hpp"

namespace spinney {
namespace {

struct Vertex {
  DVec3 position;
  DVec3 normal;
  glm::dvec2 uv;
};

/// A lattice of vertices that has been added row by row.
struct Grid {
  std::uint32_t first;
  int columns;
  int rows;

  [[nodiscard]] std::uint32_t at(int column, int row) const {
    return first + static_cast<std::uint32_t>(row * (columns + 1) + column);
  }
};

double fraction(int part, int whole) { return static_cast<double>(part) / whole; }

/// Checks one function's parameters and collects its triangles.
class Builder {
 public:
  explicit Builder(std::string_view function) : function_(function) {}

  [[nodiscard]] double length(std::string_view name, Length value) const {
    if (!std::isfinite(value.in_meters()) || value < 0_m) {
      fail("{}: {} is {:g} m, but must be finite and not negative", function_, name,
           value.in_meters());
    }
    return value.in_meters();
  }

  [[nodiscard]] int segments(std::string_view name, int count, int least) const {
    constexpr int most = 1 << 24;
    if (count < least || count > most) {
      fail("{}: {} is {}, but must be from {} to {}", function_, name, count, least, most);
    }
    return count;
  }

  std::uint32_t add_vertex(const Vertex& vertex) {
    data_.positions.emplace_back(vertex.position);
    data_.normals.emplace_back(vertex.normal);
    data_.uvs.emplace_back(vertex.uv);
    return static_cast<std::uint32_t>(data_.positions.size() - 1);
  }

  Grid add_grid(int columns, int rows, FunctionRef<Vertex(int column, int row)> vertex_at) {
    if (6.0 * columns * rows > static_cast<double>(limits::elements)) {
      fail(ErrorKind::limit, "{}: {} by {} segments are too many", function_, columns, rows);
    }
    const Grid grid{static_cast<std::uint32_t>(data_.positions.size()), columns, rows};
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) add_vertex(vertex_at(column, row));
    }
    return grid;
  }

  void add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    data_.indices.insert(data_.indices.end(), {a, b, c});
  }

  /// The corners run counter-clockwise, and the cut goes from `b` to `d`.
  void add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
    add_triangle(a, b, d);
    add_triangle(b, c, d);
  }

  /// Makes a group of the triangles since the last one.
  void end_group(std::uint32_t material) {
    const std::uint32_t start =
        data_.groups.empty() ? 0 : data_.groups.back().start + data_.groups.back().count;
    data_.groups.push_back(
        {start, static_cast<std::uint32_t>(data_.indices.size()) - start, material});
  }

  Geometry finish() {
    return with_place(function_, [&] { return Geometry(std::move(data_)); });
  }

 private:
  std::string_view function_;
  GeometryData data_;
};

void for_each_cell(const Grid& grid, FunctionRef<void(int column, int row)> visit) {
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) visit(column, row);
  }
}

/// An edge of a rectangle, as seen from its front.
struct Span {
  DVec3 direction;
  double length;
  int segments;

  Span operator-() const { return {-direction, length, segments}; }
};

void add_rectangle(Builder& builder, const Span& right, const Span& down, double offset) {
  const DVec3 normal = glm::cross(down.direction, right.direction);
  const Grid grid = builder.add_grid(right.segments, down.segments, [&](int column, int row) {
    const glm::dvec2 uv(fraction(column, right.segments), fraction(row, down.segments));
    return Vertex{right.direction * right.length * (uv.x - 0.5) +
                      down.direction * down.length * (uv.y - 0.5) + normal * offset,
                  normal, uv};
  });
  for_each_cell(grid, [&](int x, int y) {
    builder.add_quad(grid.at(x, y), grid.at(x, y + 1), grid.at(x + 1, y + 1), grid.at(x + 1, y));
  });
}

/// The unit vector round the y axis from -x, as spheres and capsules count it.
DVec3 around_y(double angle) { return {-std::cos(angle), 0, std::sin(angle)}; }

DVec3 cylinder_spoke(const CylinderShape& shape, int column) {
  return direction_at(
      shape.theta_start + shape.theta_length * fraction(column, shape.radial_segments), 0_deg);
}

/// `side` is 1 for the top and -1 for the bottom.
void add_cylinder_cap(Builder& builder, const CylinderShape& shape, double radius, double side) {
  const DVec3 normal(0, side, 0);
  const DVec3 center = normal * shape.height.in_meters() / 2.0;
  const Grid hub = builder.add_grid(shape.radial_segments - 1, 0,
                                    [&](int, int) { return Vertex{center, normal, {0.5, 0.5}}; });
  const Grid rim = builder.add_grid(shape.radial_segments, 0, [&](int column, int) {
    const DVec3 spoke = cylinder_spoke(shape, column);
    return Vertex{center + spoke * radius, normal, {(1 + spoke.z) / 2, (1 - side * spoke.x) / 2}};
  });
  const int lead = side > 0 ? 0 : 1;
  for (int x = 0; x < shape.radial_segments; ++x) {
    builder.add_triangle(rim.at(x + lead, 0), rim.at(x + 1 - lead, 0), hub.at(x, 0));
  }
  builder.end_group(side > 0 ? 1 : 2);
}

Geometry build_cylinder(Builder builder, const CylinderShape& shape) {
  const double top = builder.length("the top radius", shape.radius_top);
  const double bottom = builder.length("the bottom radius", shape.radius_bottom);
  const double height = builder.length("height", shape.height);
  const int columns = builder.segments("radial_segments", shape.radial_segments, 1);
  const int rows = builder.segments("height_segments", shape.height_segments, 1);
  if (top == 0 && bottom == 0) return builder.finish();

  const Grid grid = builder.add_grid(columns, rows, [&](int column, int row) {
    const double v = fraction(row, rows);
    const DVec3 spoke = cylinder_spoke(shape, column);
    return Vertex{spoke * std::lerp(top, bottom, v) + DVec3(0, height * (0.5 - v), 0),
                  direction_or_zero(spoke * height + DVec3(0, bottom - top, 0)),
                  {fraction(column, columns), v}};
  });
  for (int x = 0; x < columns; ++x) {
    for (int y = 0; y < rows; ++y) {
      if (top > 0 || y > 0) {
        builder.add_triangle(grid.at(x, y), grid.at(x, y + 1), grid.at(x + 1, y));
      }
      if (bottom > 0 || y < rows - 1) {
        builder.add_triangle(grid.at(x, y + 1), grid.at(x + 1, y + 1), grid.at(x + 1, y));
      }
    }
  }
  builder.end_group(0);
  if (!shape.open_ended && top > 0) add_cylinder_cap(builder, shape, top, 1);
  if (!shape.open_ended && bottom > 0) add_cylinder_cap(builder, shape, bottom, -1);
  return builder.finish();
}

}  // namespace

Geometry make_box(const BoxShape& shape) {
  Builder builder("make_box");
  const Span x{{1, 0, 0},
               builder.length("width", shape.width),
               builder.segments("width_segments", shape.width_segments, 1)};
  const Span y{{0, 1, 0},
               builder.length("height", shape.height),
               builder.segments("height_segments", shape.height_segments, 1)};
  const Span z{{0, 0, 1},
               builder.length("depth", shape.depth),
               builder.segments("depth_segments", shape.depth_segments, 1)};
  std::uint32_t material = 0;
  const auto add_face = [&](const Span& right, const Span& down, const Span& through) {
    add_rectangle(builder, right, down, through.length / 2);
    builder.end_group(material++);
  };
  add_face(-z, -y, x);
  add_face(z, -y, x);
  add_face(x, z, y);
  add_face(x, -z, y);
  add_face(x, -y, z);
  add_face(-x, -y, z);
  return builder.finish();
}

Geometry make_box(Length side) { return make_box({.width = side, .height = side, .depth = side}); }

Geometry make_plane(const PlaneShape& shape) {
  Builder builder("make_plane");
  const Span right{{1, 0, 0},
                   builder.length("width", shape.width),
                   builder.segments("width_segments", shape.width_segments, 1)};
  const Span down{{0, -1, 0},
                  builder.length("height", shape.height),
                  builder.segments("height_segments", shape.height_segments, 1)};
  add_rectangle(builder, right, down, 0);
  return builder.finish();
}

Geometry make_sphere(const SphereShape& shape) {
  Builder builder("make_sphere");
  const double radius = builder.length("radius", shape.radius);
  const int columns = builder.segments("width_segments", shape.width_segments, 3);
  const int rows = builder.segments("height_segments", shape.height_segments, 2);
  const auto is_top_pole = [&](int row) { return row == 0 && shape.theta_start <= 0_deg; };
  const auto is_bottom_pole = [&](int row) {
    return row == rows && shape.theta_start + shape.theta_length >= 180_deg;
  };

  const Grid grid = builder.add_grid(columns, rows, [&](int column, int row) {
    glm::dvec2 uv(fraction(column, columns), fraction(row, rows));
    const double theta = (shape.theta_start + shape.theta_length * uv.y).in_radians();
    const DVec3 normal =
        around_y((shape.phi_start + shape.phi_length * uv.x).in_radians()) * std::sin(theta) +
        DVec3(0, std::cos(theta), 0);
    // A pole's vertex sits midway between the two that its triangle joins it to.
    if (is_top_pole(row)) uv.x += 0.5 / columns;
    if (is_bottom_pole(row)) uv.x -= 0.5 / columns;
    return Vertex{normal * radius, normal, uv};
  });
  for_each_cell(grid, [&](int x, int y) {
    if (!is_top_pole(y)) {
      builder.add_triangle(grid.at(x + 1, y), grid.at(x, y), grid.at(x + 1, y + 1));
    }
    if (!is_bottom_pole(y + 1)) {
      builder.add_triangle(grid.at(x, y), grid.at(x, y + 1), grid.at(x + 1, y + 1));
    }
  });
  return builder.finish();
}

Geometry make_sphere(Length radius) { return make_sphere({.radius = radius}); }

Geometry make_cylinder(const CylinderShape& shape) {
  return build_cylinder(Builder("make_cylinder"), shape);
}

Geometry make_cone(const ConeShape& shape) {
  return build_cylinder(
      Builder("make_cone"),
      {0_m, shape.radius, shape.height, shape.radial_segments, shape.height_segments,
       shape.open_ended, shape.theta_start, shape.theta_length});
}

Geometry make_torus(const TorusShape& shape) {
  Builder builder("make_torus");
  const double radius = builder.length("radius", shape.radius);
  const double tube = builder.length("tube", shape.tube);
  const int columns = builder.segments("tubular_segments", shape.tubular_segments, 1);
  const int rows = builder.segments("radial_segments", shape.radial_segments, 1);

  const Grid grid = builder.add_grid(columns, rows, [&](int column, int row) {
    const double along = shape.arc.in_radians() * fraction(column, columns);
    const double around =
        (shape.theta_start + shape.theta_length * fraction(row, rows)).in_radians();
    const DVec3 spoke(std::cos(along), std::sin(along), 0);
    const DVec3 normal = spoke * std::cos(around) + DVec3(0, 0, std::sin(around));
    return Vertex{spoke * radius + normal * tube,
                  normal,
                  {fraction(column, columns), 1 - fraction(row, rows)}};
  });
  for_each_cell(grid, [&](int x, int y) {
    builder.add_quad(grid.at(x, y + 1), grid.at(x, y), grid.at(x + 1, y), grid.at(x + 1, y + 1));
  });
  return builder.finish();
}

Geometry make_capsule(const CapsuleShape& shape) {
  Builder builder("make_capsule");
  const double radius = builder.length("radius", shape.radius);
  const double height = builder.length("height", shape.height);
  const int columns = builder.segments("radial_segments", shape.radial_segments, 3);
  const int cap_rows = builder.segments("cap_segments", shape.cap_segments, 1);
  const int side_rows = builder.segments("height_segments", shape.height_segments, 1);
  const int rows = 2 * cap_rows + side_rows;

  // From the bottom up, the outline first turns, then rises, then turns again.
  const Grid grid = builder.add_grid(columns, rows, [&](int column, int row) {
    const int rows_risen = glm::clamp(row - cap_rows, 0, side_rows);
    const double risen = height * fraction(rows_risen, side_rows);
    const double turned = pi / 2 * fraction(row - rows_risen, cap_rows);
    double u = fraction(column, columns);
    const DVec3 normal = around_y(2 * pi * u) * std::sin(turned) - DVec3(0, std::cos(turned), 0);
    if (row == 0) u -= 0.5 / columns;
    if (row == rows) u += 0.5 / columns;
    return Vertex{normal * radius + DVec3(0, risen - height / 2, 0),
                  normal,
                  {u, 1 - (turned * radius + risen) / (pi * radius + height)}};
  });
  for_each_cell(grid, [&](int x, int y) {
    builder.add_quad(grid.at(x, y), grid.at(x + 1, y), grid.at(x + 1, y + 1), grid.at(x, y + 1));
  });
  return builder.finish();
}

}  // namespace spinney
