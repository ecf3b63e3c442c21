#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include "assets/model_data.hpp"
#include "support/gltf_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// Of the square's front, at one place.
Vec2 uv_of(const GltfText& file) {
  Shot shot;
  instantiate(shot.scene, shot.assets, load_text(file.glb()));
  return shot.hits_at(0.75, 0.5).at(0).uv;
}

std::string square_in_draco() {
  const Geometry square = ModelData::of(load_text(GltfText().text())).geometries[0];
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(2);
  const int positions =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const int uvs = builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_UINT8);
  for (std::uint32_t face = 0; face < 2; ++face) {
    const std::span corners = square.indices().subspan(std::size_t{3} * face);
    const auto uv = [&](std::size_t i) { return glm::u8vec2(255.0f * square.uvs()[corners[i]]); };
    const std::array bytes = {uv(0), uv(1), uv(2)};
    builder.SetAttributeValuesForFace(
        positions, draco::FaceIndex(face), &square.positions()[corners[0]],
        &square.positions()[corners[1]], &square.positions()[corners[2]]);
    builder.SetAttributeValuesForFace(uvs, draco::FaceIndex(face), &bytes[0], &bytes[1], &bytes[2]);
  }
  draco::EncoderBuffer buffer;
  EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
  return {buffer.data(), buffer.size()};
}

GltfText with_draco(std::string_view data, int uv_id = 1) {
  GltfText file;
  file.accessors = {R"({"componentType": 5126, "type": "VEC3", "count": 4})",
                    R"({"componentType": 5121, "normalized": true, "type": "VEC2", "count": 4})"};
  file.members["extensionsRequired"] = R"(["KHR_draco_mesh_compression"])";
  file.set_primitive(
      fmt::format(R"({{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, "extensions":
      {{"KHR_draco_mesh_compression": {{"bufferView": {}, "attributes": {{"POSITION": 0, "TEXCOORD_0": {}}}}}}}}})",
                  file.add_view(data), uv_id));
  return file;
}

TEST(Draco, IsDecoded) { EXPECT_EQ(uv_of(with_draco(square_in_draco())), Vec2(0.75, 0.5)); }

TEST(Draco, NamesThePlaceOfCorruptData) {
  const std::string data = square_in_draco();
  for (std::size_t size = 0; size < data.size() / 2; ++size) {
    EXPECT_ERROR(load_text(with_draco(data.substr(0, size)).glb()),
                 "primitives[0].extensions.KHR_draco_mesh_compression: the Draco data is corrupt");
  }
  EXPECT_ERROR(load_text(with_draco(data, 5).glb()),
               "TEXCOORD_0: the Draco data has no attribute 5");
}

/// Replaces one of the square's views with compressed data.
void compress(GltfText& file, std::size_t view, std::span<const unsigned char> data,
              std::string_view members) {
  file.views[view] =
      fmt::format(R"({{"buffer": 0, "byteLength": 1, "extensions": {{"EXT_meshopt_compression":
      {{"buffer": 0, "byteOffset": {}, "byteLength": {}, {}}}}}}})",
                  file.buffer.size(), data.size(), members);
  file.buffer.append(data.begin(), data.end());
}

std::vector<unsigned char> square_uvs_in_meshopt() {
  const std::array<float, 8> uvs = {0, 1, 1, 1, 1, 0, 0, 0};
  std::array<std::uint32_t, 8> filtered{};
#if MESHOPTIMIZER_VERSION >= 200
  meshopt_encodeFilterExp(filtered.data(), 4, 8, 15, uvs.data(), meshopt_EncodeExpSharedVector);
#else
  meshopt_encodeFilterExp(filtered.data(), 4, 8, 15, uvs.data());
#endif
  std::vector<unsigned char> data(meshopt_encodeVertexBufferBound(4, 8));
  data.resize(meshopt_encodeVertexBuffer(data.data(), data.size(), filtered.data(), 4, 8));
  return data;
}

TEST(Meshopt, IsDecodedInEachMode) {
  const std::array<unsigned, 6> indices = {0, 1, 2, 0, 2, 3};
  for (const bool is_triangles : {true, false}) {
    GltfText file;
    compress(file, 1, square_uvs_in_meshopt(),
             R"("mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 8)");
    std::vector<unsigned char> data(256);
    data.resize(is_triangles
                    ? meshopt_encodeIndexBuffer(data.data(), data.size(), indices.data(), 6)
                    : meshopt_encodeIndexSequence(data.data(), data.size(), indices.data(), 6));
    compress(file, 2, data,
             fmt::format(R"("mode": "{}", "count": 6, "byteStride": 2)",
                         is_triangles ? "TRIANGLES" : "INDICES"));
    EXPECT_EQ(uv_of(file), Vec2(0.75, 0.5));
  }
}

TEST(Meshopt, NamesThePlaceOfCorruptDataAndOfWhatTheCodecCannotTake) {
  const std::vector<unsigned char> data = square_uvs_in_meshopt();
  const auto load_with = [&](std::size_t size, std::string_view members) {
    GltfText file;
    compress(file, 1, std::span(data).first(size), members);
    return load_text(file.glb());
  };
  for (std::size_t size = 0; size < data.size(); ++size) {
    EXPECT_ERROR(load_with(size, R"("mode": "ATTRIBUTES", "count": 4, "byteStride": 8)"),
                 "bufferViews[1].extensions.EXT_meshopt_compression: the data is corrupt");
  }
  EXPECT_ERROR(load_with(9, R"("mode": "ATTRIBUTES", "count": 999999999, "byteStride": 8)"),
               "cannot hold");
  EXPECT_ERROR(load_with(9, R"("mode": "ATTRIBUTES", "count": 4, "byteStride": 6)"),
               "does not suit");
  EXPECT_ERROR(load_with(9, R"("mode": "TRIANGLES", "count": 4, "byteStride": 2)"),
               "whole triangles");
  EXPECT_ERROR(
      load_with(9, R"("mode": "ATTRIBUTES", "filter": "QUATERNION", "count": 4, "byteStride": 4)"),
      "not a filter");
}

TEST(CompressedPictures, AreFoundThroughTheirExtensionsAndAreAnErrorIfCorrupt) {
  for (const char* extension : {"KHR_texture_basisu", "EXT_texture_avif", "EXT_texture_webp"}) {
    const auto load_with = [&](std::string_view content) {
      GltfText file;
      file.set_image(R"("bufferView": )" + file.add_view(content));
      file.members["textures"] =
          fmt::format(R"([{{"extensions": {{"{}": {{"source": 0}}}}}}])", extension);
      file.members["extensionsRequired"] = fmt::format(R"(["{}"])", extension);
      return load_text(file.glb());
    };
    EXPECT_EQ(load_with(png_of(Random(1).image({2, 2}))).texture_count(), 1u);
    EXPECT_ERROR(load_with("\xabKTX 20\xbb\r\n\x1a\n"), "test.gltf: images[0]: ");
  }
}

}  // namespace
}  // namespace spinney::test
