#include "formats/gltf/draco.hpp"

#include <draco/compression/decode.h>

#include <stdexcept>

#include "core/limits.hpp"

namespace spinney::gltf {
namespace {

/// OpenGL's code, or 0 for a type that glTF does not have.
std::size_t component_type_of(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_INT32: return 5124;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
  }
}

}  // namespace

DracoMesh::DracoMesh(const File& file, const Json& extension) : extension_(extension) {
  const Bytes bytes = file.view_bytes(file.follow(extension.required("bufferView"), "bufferViews"));
  draco::DecoderBuffer buffer;
  const std::string_view packed = as_text(bytes);
  buffer.Init(packed.data(), packed.size());
  std::string failure = "it claims more than memory can hold";
  try {
    draco::StatusOr<std::unique_ptr<draco::Mesh>> result =
        draco::Decoder().DecodeMeshFromBuffer(&buffer);
    failure = result.status().error_msg_string();
    if (result.ok()) mesh_ = std::move(result).value();
  } catch (const std::exception&) {
    mesh_.reset();  // Draco allocates by counts that it has not checked.
  }
  if (!mesh_) extension.fail("the Draco data is corrupt: {}", failure);
  if (mesh_->num_points() > limits::elements) {
    fail(ErrorKind::limit, "{}: {} vertices are past the limit of {}", extension.place(),
         mesh_->num_points(), limits::elements);
  }
}

DracoMesh::~DracoMesh() = default;

std::vector<std::uint32_t> DracoMesh::indices() const {
  std::vector<std::uint32_t> corners;
  corners.reserve(3 * std::size_t{mesh_->num_faces()});
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh_->face(face)) corners.push_back(point.value());
  }
  return corners;
}

std::optional<DecodedElements> DracoMesh::attribute(std::string_view name) const {
  const Json& id = extension_.required("attributes")[name];
  if (!id) return std::nullopt;
  const draco::PointAttribute* found =
      mesh_->GetAttributeByUniqueId(static_cast<std::uint32_t>(id.count()));
  if (found == nullptr) id.fail("the Draco data has no attribute {}", id.count());

  DecodedElements elements{.count = mesh_->num_points(),
                           .components = found->num_components(),
                           .component_type = component_type_of(found->data_type())};
  if (elements.component_type == 0) id.fail("its numbers are of a type that glTF does not have");
  const std::size_t size =
      elements.components * static_cast<std::size_t>(draco::DataTypeLength(found->data_type()));
  const bool maps_all = found->is_mapping_identity() || found->indices_map_size() >= elements.count;
  elements.bytes.resize(elements.count * size);
  for (std::uint32_t point = 0; point < elements.count; ++point) {
    if (!maps_all || found->mapped_index(draco::PointIndex(point)).value() >= found->size()) {
      id.fail("the Draco data is corrupt: vertex {} has no value", point);
    }
    std::memcpy(elements.bytes.data() + point * size,
                found->GetAddressOfMappedIndex(draco::PointIndex(point)), size);
  }
  return elements;
}

}  // namespace spinney::gltf
