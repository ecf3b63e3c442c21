#include "support/gltf_text.hpp"

#include <fmt/format.h>

#include "core/bytes.hpp"

namespace spinney::test {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto byte_at = [&](std::size_t i) {
    return i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0u;
  };
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    text += digits[(byte_at(bit / 8) << 8 | byte_at(bit / 8 + 1)) >> (10 - bit % 8) & 63];
  }
  return text + std::string((4 - text.size() % 4) % 4, '=');
}

std::string png_of(const Image& image) {
  return std::string(as_text(encode_image(image, ImageFormat::png)));
}

GltfText::GltfText() {
  add_accessor(packed<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}), 5126, "VEC3", 4);
  add_accessor(packed<float>({0, 1, 1, 1, 1, 0, 0, 0}), 5126, "VEC2", 4);
  add_accessor(packed<std::uint16_t>({0, 1, 2, 0, 2, 3}), 5123, "SCALAR", 6);
  set_primitive(R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2})");
  members["asset"] = R"({"version": "2.0"})";
  members["nodes"] = R"([{"name": "square", "mesh": 0}])";
  members["scenes"] = R"([{"nodes": [0]}])";
}

std::string GltfText::add_view(std::string_view bytes, std::string_view more) {
  views.push_back(fmt::format(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}{}}})",
                              buffer.size(), bytes.size(), more));
  buffer += bytes;
  return std::to_string(views.size() - 1);
}

std::string GltfText::add_accessor(std::string_view bytes, int component_type,
                                   std::string_view type, std::size_t count,
                                   std::string_view more) {
  accessors.push_back(
      fmt::format(R"({{"bufferView": {}, "componentType": {}, "type": "{}", "count": {}{}}})",
                  add_view(bytes), component_type, type, count, more));
  return std::to_string(accessors.size() - 1);
}

void GltfText::set_primitive(std::string_view primitive) {
  members["meshes"] = fmt::format(R"([{{"primitives": [{}]}}])", primitive);
}

void GltfText::set_image(std::string_view image_members) {
  set_primitive(R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0})");
  members["materials"] = R"([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}])";
  members["textures"] = R"([{"source": 0}])";
  members["images"] = fmt::format("[{{{}}}]", image_members);
}

std::string GltfText::json(std::string_view buffer_members) const {
  std::string result = "{";
  for (const auto& [key, value] : members) result += fmt::format("\"{}\": {},\n", key, value);
  return result +
         fmt::format(
             R"("accessors": [{}], "bufferViews": [{}], "buffers": [{{"byteLength": {}{}}}]}})",
             fmt::join(accessors, ", "), fmt::join(views, ", "), buffer.size(), buffer_members);
}

std::string GltfText::text(std::string_view buffer_uri) const {
  const std::string embedded = "data:application/octet-stream;base64," + base64(buffer);
  return json(fmt::format(R"(, "uri": "{}")", buffer_uri.empty() ? embedded : buffer_uri));
}

std::string GltfText::glb(std::string_view padding) const {
  const auto word = [](std::size_t value) {
    return packed<std::uint32_t>({static_cast<std::uint32_t>(value)});
  };
  std::string document = json("");
  while (document.size() % 4 != 3) document.insert(1, " ");  // One byte of padding is due.
  document += padding;
  const std::string chunks = word(document.size()) + "JSON" + document + word(buffer.size()) +
                             std::string("BIN\0", 4) + buffer;
  return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

Model load_text(std::string_view content) {
  // A copy of the exact size, so that the sanitizers see any read past its end.
  const std::vector<char> copy(content.begin(), content.end());
  return load_model(ModelBytes{std::as_bytes(std::span(copy)), "test.gltf"}, {.threads = 1});
}

}  // namespace spinney::test
