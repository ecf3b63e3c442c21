// OBJ holds the rest pose: an object for each node with meshes, in world space.

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "formats/common/flat_export.hpp"
#include "formats/obj/write_mtl.hpp"
#include "spinney/core/version.hpp"

namespace spinney {
namespace {

void note_losses(const ModelData& model, Export& output) {
  if (!model.annotations.copyright.empty()) {
    output.lacks("place for a copyright, so it is written as a comment");
  }
  for (const ModelData::Node& node : model.nodes) {
    if (!node.mesh) continue;
    const std::string& mesh_name = model.annotations.of(Annotated::mesh, *node.mesh).name;
    if (!mesh_name.empty() && !node.name.empty() && mesh_name != node.name) {
      output.lacks("names for meshes beside those of their nodes");
    }
  }
}

/// The text can be far larger than the model, so it goes out as it is made.
class ObjWriter {
 public:
  /// Adds the side files, and the lines that name them.
  ObjWriter(ModelData model, Export& output)
      : model_(std::move(model)), output_(output), pose_(model_), materials_(model_, output) {
    bool draws = false;
    for (const RestPose::Piece& piece : pose_.pieces()) {
      const std::optional<Instances>& instances = piece.node->instances;
      if (instances && instances->count() == 0) continue;
      materials_.name_of(piece.surface);
      draws = true;
    }
    if (!draws) fail("there is nothing to draw, and OBJ holds nothing else");
    output.content = fmt::format("# Spinney {}\nmtllib {}\n", version(), materials_.finish());
    if (const std::string& copyright = model_.annotations.copyright; !copyright.empty()) {
      output.content += fmt::format("# {}\n", to_plain_name(copyright));
    }
  }

  void write(ByteSink sink) {
    sink_ = &sink;
    const RestPose::Piece* last = nullptr;
    for_each_copy(model_, pose_, [&](const RestPose::Piece& piece, GeometryData& data) {
      if (last == nullptr || last->node != piece.node) print("o {}\n", name_of(*piece.node));
      if (std::exchange(last, &piece) != &piece) {
        print("usemtl {}\n", materials_.name_of(piece.surface));
      }
      write_copy(data, piece.surface);
    });
    sink(as_bytes(text_));
  }

 private:
  template <class... Values>
  void print(fmt::format_string<const Values&...> format, const Values&... values) {
    constexpr std::size_t buffer_size = 1 << 20;
    fmt::format_to(std::back_inserter(text_), format, values...);
    if (text_.size() < buffer_size) return;
    (*sink_)(as_bytes(text_));
    text_.clear();
  }

  [[nodiscard]] std::string name_of(const ModelData::Node& node) const {
    const std::string name = to_plain_name(
        node.name.empty() && node.mesh ? model_.annotations.of(Annotated::mesh, *node.mesh).name
                                       : node.name);
    return name.empty() ? fmt::format("node_{}", &node - model_.nodes.data()) : name;
  }

  void write_copy(GeometryData& data, ModelData::OptionalIndex surface) {
    write_positions(data);
    data.uvs = uvs_as_laid(data, materials_.leading_map(surface));
    for (const Vec2& uv : data.uvs) print("vt {} {}\n", uv.x, uv.y);
    for (const Vec3& normal : data.normals) print("vn {} {} {}\n", normal.x, normal.y, normal.z);
    write_primitives(data);
  }

  void write_positions(const GeometryData& data) {
    for (std::size_t i = 0; i < data.positions.size(); ++i) {
      const Vec3& near = data.positions[i];
      if (const DVec3 far = pose_.origin() + DVec3(near); pose_.origin() != DVec3(0)) {
        print("v {} {} {}", far.x, far.y, far.z);
      } else {
        print("v {} {} {}", near.x, near.y, near.z);
      }
      if (!data.colors.empty()) {
        if (data.colors[i].a < 1) output_.lacks("alpha in vertex colours");
        text_ += to_encoded_words(to_color(data.colors[i]));
      }
      text_ += '\n';
    }
  }

  void write_primitives(const GeometryData& data) {
    const auto corners = static_cast<std::size_t>(data.topology);
    const bool has_uvs = !data.uvs.empty() && data.topology != Topology::points;
    for (std::size_t first = 0; first < data.indices.size(); first += corners) {
      text_ += "plf"[corners - 1];
      for (const std::size_t index : std::span(data.indices).subspan(first, corners)) {
        print(" {}", next_position_ + index);
        if (has_uvs) print("/{}", next_uv_ + index);
        if (!data.normals.empty()) print("{}/{}", has_uvs ? "" : "/", next_normal_ + index);
      }
      text_ += '\n';
    }
    next_position_ += data.positions.size();
    next_uv_ += data.uvs.size();
    next_normal_ += data.normals.size();
  }

  const ModelData model_;
  Export& output_;
  const ByteSink* sink_ = nullptr;
  RestPose pose_;
  MaterialLibrary materials_;
  std::string text_;
  std::size_t next_position_ = 1;
  std::size_t next_uv_ = 1;
  std::size_t next_normal_ = 1;
};

}  // namespace

void write_obj(ModelData model, Export& output) {
  output.format = "OBJ";
  prepare_flat_export(model, output);
  note_losses(model, output);
  output.write_rest = [writer = std::make_shared<ObjWriter>(std::move(model), output)](
                          ByteSink sink) { writer->write(sink); };
}

}  // namespace spinney
