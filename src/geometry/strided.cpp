#include "spinney/geometry/strided.hpp"

#include "core/fail.hpp"
#include "core/limits.hpp"

namespace spinney {
namespace {

void check_shape(std::string_view name, const StridedView& view, std::size_t columns,
                 std::size_t or_columns) {
  if (view.rows() > limits::elements) {
    fail(ErrorKind::limit, "{} has {} rows, past the limit of {}", name, view.rows(),
         limits::elements);
  }
  if (view.rows() > 0 && view.columns() != columns && view.columns() != or_columns) {
    fail("{} has {} columns, but needs {}", name, view.columns(), columns);
  }
}

template <class Vector>
std::vector<Vector> copy_rows(std::string_view name, const StridedView& view,
                              bool is_color = false) {
  constexpr auto columns = static_cast<std::size_t>(Vector::length());
  check_shape(name, view, columns, is_color ? 3 : columns);
  std::vector<Vector> rows(view.rows(), Vector(1));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < view.columns(); ++column) {
      rows[row][static_cast<int>(column)] =
          static_cast<float>(view.at(row, column) / (is_color ? view.full_scale() : 1));
    }
  }
  return rows;
}

std::vector<std::uint32_t> copy_indices(const StridedView& view, Topology topology) {
  check_shape("indices", view, static_cast<std::size_t>(topology), 1);
  std::vector<std::uint32_t> indices(view.rows() * view.columns());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const double index = view.at(i / view.columns(), i % view.columns());
    if (!(index >= 0 && index <= UINT32_MAX && index == std::floor(index))) {
      fail("indices: {} in row {} is not the number of a vertex", index, i / view.columns());
    }
    indices[i] = static_cast<std::uint32_t>(index);
  }
  return indices;
}

}  // namespace

Geometry make_geometry(const GeometryViews& views) {
  return with_place("make_geometry", [&] {
    return Geometry({.positions = copy_rows<Vec3>("positions", views.positions),
                     .normals = copy_rows<Vec3>("normals", views.normals),
                     .tangents = copy_rows<Vec4>("tangents", views.tangents),
                     .uvs = copy_rows<Vec2>("uvs", views.uvs),
                     .second_uvs = copy_rows<Vec2>("second_uvs", views.second_uvs),
                     .colors = copy_rows<Vec4>("colors", views.colors, true),
                     .indices = copy_indices(views.indices, views.topology),
                     .topology = views.topology,
                     .flat_shading = views.flat_shading});
  });
}

}  // namespace spinney
