#include <algorithm>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/system/huge_pages.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/part_builder.hpp"
#include "formats/ply/attributes.hpp"
#include "formats/ply/ply.hpp"

namespace spinney::ply {
namespace {

constexpr std::size_t faces_a_task = 16384;

void hold_counts_to_limits(const Header& header, const LoadLimits& limits) {
  const auto count_of = [&](std::string_view name) {
    const auto found = std::ranges::find(header.elements, name, &Element::name);
    // What the file has no room for is a truncation, which has a better message.
    return found != header.elements.end() && found->count <= header.body.size() ? found->count : 0;
  };
  Budget(limits).spend_geometry(count_of("vertex"), 3 * count_of("face"), 0);
}

/// Under one of its usual names, or else the first list of integers.
Rows::Column corner_column(const Rows& rows) {
  if (const auto named = rows.find({"vertex_indices", "vertex_index"}, true)) return *named;
  for (Rows::Column column = 0; column < rows.column_count(); ++column) {
    if (rows.property(column).count_type && rows.property(column).type < Type::f32) return column;
  }
  fail("{} has no list of vertex indices", rows.place_of(0));
}

class MeshReader {
 public:
  explicit MeshReader(const Body& body) : body_(body) {}

  [[nodiscard]] PolygonMesh read() && {
    const Rows* vertices = body_.find("vertex");
    if (vertices == nullptr) fail("it has no vertices");
    mesh_.positions = read_positions(*vertices, body_);
    mesh_.colors.values = read_colors(*vertices, body_);
    mesh_.uvs[0].values = read_uvs(*vertices);
    if (const Rows* faces = body_.find("face")) read_faces(*faces);
    if (const Rows* strips = body_.find("tristrips"); strips && mesh_.corners.empty()) {
      read_strips(*strips);
    }
    if (!mesh_.corners.empty()) {
      if (std::vector<Vec3> own = read_normals(*vertices); !own.empty()) {
        mesh_.normals = {std::move(own)};
      }
    } else if (const Rows* edges = body_.find("edge")) {
      read_edges(*edges);
    }
    if (mesh_.corners.empty()) mesh_.make_points();
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] std::uint32_t to_corner(double index, const Rows& rows, std::size_t row) const {
    const std::uint32_t corner = index_below(index, mesh_.positions.size());
    if (corner == no_index) fail_at_index(index, rows, row);
    return corner;
  }

  [[noreturn]] void fail_at_index(double index, const Rows& rows, std::size_t row) const {
    fail("{}: {}", rows.place_of(row), out_of_range(index, mesh_.positions.size()));
  }

  static void claim_corners(std::size_t count) {
    if (count > limits::elements) {
      fail(ErrorKind::limit, "its faces are past the limit of {} corners", limits::elements);
    }
    check_memory(static_cast<double>(count) * 4 * sizeof(std::uint32_t));
  }

  void read_faces(const Rows& faces) {
    const Rows::Column column = corner_column(faces);
    resize_large(mesh_.face_starts, faces.count() + 1);
    const std::size_t first_size = faces.at(0, column).count;
    std::size_t total = 0;
    for (std::size_t face = 0; face < faces.count(); ++face) {
      total += faces.are_alike() ? first_size : faces.at(face, column).count;
      mesh_.face_starts[face + 1] = static_cast<std::uint32_t>(total);
    }
    if (total == 0) return;
    claim_corners(total);
    resize_large(mesh_.corners, total);
    parallel_for_runs(faces.count(), faces_a_task, [&](std::size_t first, std::size_t end) {
      std::uint32_t* corner = mesh_.corners.data() + mesh_.face_starts[first];
      faces.for_each_number(column, first, end, [&](std::size_t face, std::size_t, double index) {
        *corner++ = to_corner(index, faces, face);
      });
    });
    read_face_colors(faces);
    mesh_.normals = of_faces(read_normals(faces));
    read_face_uvs(faces);
  }

  template <class Value>
  [[nodiscard]] CornerAttribute<Value> of_faces(std::vector<Value> values) const {
    if (values.empty()) return {};
    return {std::move(values), mesh_.face_of_each_corner()};
  }

  /// From a list on each face, with the same count of numbers for each of its corners. A face whose
  /// list is too short has none.
  template <class Value>
  [[nodiscard]] CornerAttribute<Value> of_corners(const Rows& faces, Rows::Column column) const {
    CornerAttribute<Value> attribute = {std::vector(mesh_.corners.size(), Value(0)),
                                        std::vector(mesh_.corners.size(), no_index)};
    parallel_for_in_chunks(faces.count(), faces_a_task, [&](std::size_t face) {
      const Values list = faces.at(face, column);
      const std::size_t size = mesh_.size_of(face);
      if (size == 0 || list.count / size < std::size_t{Value::length()}) return;
      for (std::uint32_t i = 0, corner = mesh_.face_starts[face]; i < size; ++i, ++corner) {
        attribute.indices[corner] = corner;
        for (int axis = 0; axis < Value::length(); ++axis) {
          attribute.values[corner][axis] =
              static_cast<float>(list[i * (list.count / size) + static_cast<std::size_t>(axis)]);
        }
      }
    });
    return attribute;
  }

  /// For each face. What is not below `end` is `no_index`.
  [[nodiscard]] static std::vector<std::uint32_t> numbers_of(const Rows& faces, Rows::Column column,
                                                             std::size_t end) {
    std::vector<std::uint32_t> numbers(faces.count());
    for (std::size_t face = 0; face < numbers.size(); ++face) {
      numbers[face] = index_below(faces.at(face, column)[0], end);
    }
    return numbers;
  }

  void read_face_colors(const Rows& faces) {
    CornerAttribute<Vec3> colors = of_faces(read_colors(faces, body_));
    const Rows* palette = body_.find("material");
    const std::optional<Rows::Column> entry = faces.find({"material_index"});
    if (const auto column = faces.find({"color"}, true)) {
      colors = of_corners<Vec3>(faces, *column);
      decode_colors(colors.values, faces.property(*column).type < Type::f32);
    } else if (colors.values.empty() && palette != nullptr && entry) {
      colors = of_faces(read_colors(*palette, body_));
      const std::vector<std::uint32_t> numbers = numbers_of(faces, *entry, palette->count());
      for (std::uint32_t& index : colors.indices) index = numbers[index];
    }
    if (prefers_face_colors(mesh_.colors.values, colors.values)) mesh_.colors = std::move(colors);
  }

  void read_face_uvs(const Rows& faces) {
    if (const auto column = faces.find({"texcoord", "texcoords", "uv"}, true)) {
      mesh_.uvs[0] = of_corners<Vec2>(faces, *column);
    }
    const Rows* numbered = &faces;
    // Artec's and Creaform's scanners keep UVs in two elements of their own.
    const Rows* points = body_.find("multi_texture_vertex");
    const Rows* lists = body_.find("multi_texture_face");
    const auto column = lists ? lists->find({"texture_vertex_indices"}, true) : std::nullopt;
    if (points != nullptr && column && lists->count() == faces.count()) {
      mesh_.uvs[0] = {read_uvs(*points), std::vector(mesh_.corners.size(), no_index)};
      for (std::size_t face = 0; face < faces.count(); ++face) {
        const Values list = lists->at(face, *column);
        for (std::size_t i = 0; i < std::min(list.count, mesh_.size_of(face)); ++i) {
          mesh_.uvs[0].indices[mesh_.face_starts[face] + i] = index_below(list[i], points->count());
        }
      }
      numbered = lists;
    }
    if (const auto number = numbered->find({"texnumber", "tx"})) {
      mesh_.materials = numbers_of(*numbered, *number, no_index);
    }
  }

  /// An index of -1 starts a new strip, and a repeated one only turns a corner.
  void read_strips(const Rows& strips) {
    const Rows::Column column = corner_column(strips);
    for (std::size_t row = 0; row < strips.count(); ++row) {
      const Values list = strips.at(row, column);
      claim_corners(mesh_.corners.size() + 3 * list.count);
      std::array<std::uint32_t, 3> last{};
      for (std::size_t i = 0, length = 0; i < list.count; ++i) {
        if (list[i] == -1 || list[i] == UINT32_MAX) {
          length = 0;
          continue;
        }
        last = {last[1], last[2], to_corner(list[i], strips, row)};
        if (++length < 3 || last[0] == last[1] || last[1] == last[2] || last[0] == last[2]) {
          continue;
        }
        mesh_.corners.insert(mesh_.corners.end(),
                             {last[1 - length % 2], last[length % 2], last[2]});
      }
    }
    mesh_.set_face_size(3);
  }

  /// Vertices that are on none stay points.
  void read_edges(const Rows& edges) {
    const auto from = edges.find({"vertex1", "v1", "v0"});
    const auto to = edges.find({"vertex2", "v2", "v1"});
    if (!from || !to) return;
    claim_corners(2 * edges.count());
    for (std::size_t row = 0; row < edges.count(); ++row) {
      mesh_.corners.push_back(to_corner(edges.at(row, *from)[0], edges, row));
      mesh_.corners.push_back(to_corner(edges.at(row, *to)[0], edges, row));
    }
    mesh_.set_face_size(2);
    std::vector<bool> is_joined(mesh_.positions.size());
    for (const std::uint32_t corner : mesh_.corners) is_joined[corner] = true;
    for (std::uint32_t position = 0; position < is_joined.size(); ++position) {
      if (is_joined[position]) continue;
      mesh_.corners.push_back(position);
      mesh_.end_face();
    }
    if (mesh_.colors.values.empty()) mesh_.colors = of_faces(read_colors(edges, body_));
  }

  const Body& body_;
  PolygonMesh mesh_;
};

}  // namespace

ModelData read_model(const ReadRequest& request) {
  std::string storage;
  std::string_view file = as_text(request.file.bytes);
  if (file.substr(0, 6).find('\0') != std::string_view::npos) file = to_utf8(file, storage);
  const Header header = read_header(file);
  hold_counts_to_limits(header, request.options.limits);
  PolygonMesh mesh = MeshReader(Body(header, file)).read();

  std::vector<SourceMaterial> materials;
  claim_memory(static_cast<double>(header.textures.size() * sizeof(SourceMaterial)));
  for (const std::string& picture : header.textures) {
    if (mesh.uvs[0].values.empty()) break;
    SourceMaterial& source = materials.emplace_back();
    source.pictures[base_color_slot] = picture;
    source.material.base_color = {1, 1, 1};
    source.has_spare_vertex_colors = true;
  }
  for (std::uint32_t& material : mesh.materials) {
    if (material >= materials.size()) material = no_index;
  }
  return model_of_mesh(std::move(mesh), std::vector<MeshObject>(1), std::move(materials), request);
}

}  // namespace spinney::ply
