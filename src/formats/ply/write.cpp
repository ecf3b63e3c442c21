// Binary PLY holds the rest pose as one mesh. Materials become vertex colours, and base colour maps
// are named as MeshLab names them.

#include <fmt/format.h>

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "formats/common/export_pictures.hpp"
#include "formats/common/flat_export.hpp"
#include "formats/common/source_material.hpp"
#include "formats/ply/ply.hpp"
#include "spinney/core/version.hpp"

namespace spinney::ply {
namespace {

class MeshWriter {
 public:
  MeshWriter(const ModelData& model, Export& output)
      : model_(model), output_(output), pose_(model), pictures_(model) {}

  void write() {
    for (const RestPose::Piece& piece : pose_.pieces()) {
      topology_ = std::max(topology_, piece.geometry->topology);
    }
    for (const RestPose::Piece& piece : pose_.pieces()) survey(piece);
    for_each_copy(model_, pose_, [&](const RestPose::Piece& piece, const GeometryData& data) {
      if (data.topology != topology_) return;
      add_primitives(data, picture_of(piece));
      add_vertices(data, piece);
    });
    if (vertex_count_ == 0) fail("there is nothing to draw, and PLY holds nothing else");
    output_.content = header();
    output_.write_rest = [vertices = std::move(vertices_),
                          primitives = std::move(primitives_)](ByteSink sink) {
      sink(as_bytes(vertices));
      sink(as_bytes(primitives));
    };
  }

 private:
  /// Its number, or -1.
  int picture_of(const RestPose::Piece& piece) {
    const auto texture =
        piece.surface ? model_.surfaces[*piece.surface].textures[base_color_slot] : std::nullopt;
    const bool is_laid = texture && !piece.geometry->uvs[0].empty();
    return is_laid ? static_cast<int>(pictures_.number_of(*texture, base_color_slot)) : -1;
  }

  void survey(const RestPose::Piece& piece) {
    if (piece.geometry->topology != topology_) {
      output_.lacks("way to mix faces, lines and points, so only the first kind is written");
      return;
    }
    const int picture = picture_of(piece);
    numbers_faces_ |= last_picture_.value_or(picture) != picture;
    last_picture_ = picture;
    has_uvs_ |= !piece.geometry->uvs[0].empty();
    const Material& material = model_.material_of(piece.surface);
    const bool is_default = is_default_look(model_, piece.surface);
    const bool is_tinted = !piece.geometry->colors.empty() || piece.node->instances ||
                           (picture >= 0 ? material.base_color != Color{1, 1, 1} : !is_default);
    has_colors_ |= is_tinted;
    if (is_tinted && picture >= 0) output_.lacks("colour that multiplies a texture");
    Material untinted = material;
    untinted.base_color = SourceMaterial().material.base_color;
    if (!is_default && untinted != SourceMaterial().material) {
      output_.lacks("materials, so only their base colours and those maps are written");
    }
    if (piece.node != pose_.pieces()[0].node) output_.lacks("objects, so all become one");
  }

  void add_vertices(const GeometryData& data, const RestPose::Piece& piece) {
    const Material& material = model_.material_of(piece.surface);
    const std::vector<Vec2> uvs = uvs_as_laid(data, material.base_color_map);
    for (std::size_t i = 0; i < data.positions.size(); ++i) {
      if (is_far()) {
        append_unaligned(vertices_, pose_.origin() + DVec3(data.positions[i]));
      } else {
        append_unaligned(vertices_, data.positions[i]);
      }
      if (topology_ == Topology::triangles) append_unaligned(vertices_, data.normals[i]);
      if (has_uvs_) append_unaligned(vertices_, uvs.empty() ? Vec2(0) : uvs[i]);
      if (!has_colors_) continue;
      if (!data.colors.empty() && data.colors[i].a < 1) output_.lacks("alpha that is drawn");
      const Vec3 color =
          to_vector(material.base_color) * (data.colors.empty() ? Vec3(1) : Vec3(data.colors[i]));
      append_unaligned(vertices_,
                       std::array{srgb_level(color.r), srgb_level(color.g), srgb_level(color.b)});
    }
    vertex_count_ += static_cast<std::uint32_t>(data.positions.size());
  }

  void add_primitives(const GeometryData& data, int picture) {
    const auto size = static_cast<std::size_t>(topology_);
    for (std::size_t first = 0; size > 1 && first < data.indices.size(); first += size) {
      if (size == 3) primitives_ += '\3';
      for (const std::uint32_t index : std::span(data.indices).subspan(first, size)) {
        append_unaligned(primitives_, vertex_count_ + index);
      }
      if (size == 3 && numbers_faces_) append_unaligned(primitives_, picture);
      ++primitive_count_;
    }
  }

  [[nodiscard]] bool is_far() const { return pose_.origin() != DVec3(0); }

  std::string header() {
    std::string text =
        fmt::format("ply\nformat binary_little_endian 1.0\n{}{}\n", generator_mark, version());
    const auto add = [&](bool is_wanted, const char* type,
                         std::initializer_list<const char*> names) {
      for (const char* name : names) {
        if (is_wanted) text += fmt::format("property {} {}\n", type, name);
      }
    };
    if (const std::string& copyright = model_.annotations.copyright; !copyright.empty()) {
      output_.lacks("place for a copyright, so it is written as a comment");
      text += fmt::format("comment Copyright: {}\n", to_plain_name(copyright));
    }
    for (std::size_t number = 0; std::string & png : pictures_.encode()) {
      text +=
          fmt::format("comment TextureFile {}\n",
                      output_.add_side_file(fmt::format("_ply_{}.png", number++), std::move(png)));
    }
    text += fmt::format("element vertex {}\n", vertex_count_);
    add(true, is_far() ? "double" : "float", {"x", "y", "z"});
    add(topology_ == Topology::triangles, "float", {"nx", "ny", "nz"});
    add(has_uvs_, "float", {"s", "t"});
    add(has_colors_, "uchar", {"red", "green", "blue"});
    if (topology_ == Topology::triangles) {
      text += fmt::format("element face {}\n", primitive_count_);
      add(true, "list uchar int", {"vertex_indices"});
      add(numbers_faces_, "int", {"texnumber"});
    } else if (topology_ == Topology::lines) {
      text += fmt::format("element edge {}\n", primitive_count_);
      add(true, "int", {"vertex1", "vertex2"});
    }
    return text + "end_header\n";
  }

  const ModelData& model_;
  Export& output_;
  RestPose pose_;
  Pictures pictures_;
  Topology topology_ = Topology::points;
  bool has_uvs_ = false;
  bool has_colors_ = false;
  bool numbers_faces_ = false;  ///< They differ in their pictures.
  std::optional<int> last_picture_;
  std::string vertices_;
  std::string primitives_;
  std::uint32_t vertex_count_ = 0;
  std::size_t primitive_count_ = 0;
};

}  // namespace

void write_model(ModelData model, Export& output) {
  output.format = "PLY";
  prepare_flat_export(model, output);
  MeshWriter(model, output).write();
}

}  // namespace spinney::ply
