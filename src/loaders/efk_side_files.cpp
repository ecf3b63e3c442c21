#include <cmath>
#include <map>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "effects/colors.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs.hpp"
#include "loaders/budget.hpp"
#include "loaders/efk_parts.hpp"

namespace spinney::efk {
namespace {

using particles::Solid;

/// The first frame of an `.efkmodel` file.
Solid read_solid(Bytes bytes, const LoadLimits& limits, std::vector<std::string>& remarks) {
  constexpr std::uint32_t newest_version = 6;
  ByteReader reader(bytes, "the model");
  const auto version = reader.read<std::uint32_t>();
  if (version > newest_version)
    fail("this is not an .efkmodel of version {} or older", newest_version);
  if (version == 2 || version >= 5) reader.read<float>();  // A scale that has been applied.
  reader.read<std::uint32_t>();                            // Copies, for drawing.
  if (version >= 5 && reader.read<std::uint32_t>() > 1) {
    remarks.emplace_back("a model's animation is not played");
  }

  Solid solid;
  const auto vertex_count = reader.read<std::uint32_t>();
  Budget(limits).spend_vertices(vertex_count);
  for (std::uint32_t i = 0; i < vertex_count; ++i) {
    particles::Vertex& vertex = solid.vertices.emplace_back();
    vertex.position = reader.read<Vec3>();
    vertex.normal = reader.read<Vec3>();
    reader.take(2 * sizeof(Vec3));  // Binormal and tangent.
    vertex.uv = reader.read<Vec2>();
    if (version >= 6) reader.take(sizeof(Vec2));
    if (version >= 1)
      vertex.color = particles::to_linear(Vec4(reader.read<glm::u8vec4>()) / 255.0f);
    if (!is_finite(vertex.position) || !is_finite(vertex.uv)) fail("vertex {} is not finite", i);
  }
  const auto triangle_count = reader.read<std::uint32_t>();
  for (std::uint32_t i = 0; i < triangle_count; ++i) {
    const auto clockwise = reader.read<glm::uvec3>();
    if (glm::any(glm::greaterThanEqual(clockwise, glm::uvec3(vertex_count)))) {
      fail("triangle {} has a corner past the last of {} vertices", i, vertex_count);
    }
    solid.triangles.emplace_back(clockwise.x, clockwise.z, clockwise.y);
  }
  return solid;
}

/// A sprite's shape is in its texture, so without that it would be a hard square.
Texture make_soft_spot() {
  constexpr int side = 64;
  Image image = {{side, side}, std::vector<Pixel>(std::size_t{side} * side)};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float from_middle = glm::length((Vec2(x, y) + 0.5f) * (2.0f / side) - 1.0f);
      const float alpha = std::pow(std::max(0.0f, 1 - from_middle), 2.0f);
      image.at(x, y) = {255, 255, 255, static_cast<std::uint8_t>(std::lround(255 * alpha))};
    }
  }
  return Texture(image);
}

/// What came of one file, however many emitters name it.
struct SideFile {
  std::string path;
  bool is_model = false;
  std::optional<Texture> texture{};
  std::shared_ptr<const Solid> solid{};
  std::vector<std::string> warnings{};

  void read(const UriReader& uris, const LoadLimits& limits) {
    try {
      std::string remark;
      const SharedBytes content = uris.read(path, remark);
      if (!remark.empty()) warnings.push_back(remark);
      with_place(fmt::format("\"{}\"", path), [&] {
        if (is_model) {
          solid = std::make_shared<const Solid>(read_solid(content.bytes, limits, warnings));
        } else {
          texture = Texture(decode_picture(content.bytes, limits.picture_side));
        }
      });
    } catch (const Error& error) {
      warnings.push_back(fmt::format("{}; the effect is drawn without this {}", error.what(),
                                     is_model ? "model" : "texture"));
    }
  }
};

}  // namespace

void read_side_files(std::span<const Needs> needs, const UriReader& uris, const LoadLimits& limits,
                     EffectData& effect) {
  std::vector<SideFile> files;
  std::map<std::pair<std::string, bool>, std::size_t> numbers;
  const auto file_of = [&](const std::string& path, bool is_model) -> const SideFile& {
    const auto [entry, is_new] = numbers.try_emplace({path, is_model}, files.size());
    if (is_new) files.push_back({path, is_model});
    return files[entry->second];
  };
  for (const auto& [texture, model] : needs) {
    if (!texture.empty()) file_of(texture, false);
    if (!model.empty()) file_of(model, true);
  }
  parallel_for(files.size(), [&](std::size_t i) { files[i].read(uris, limits); });
  for (const SideFile& file : files) {
    effect.warnings.insert(effect.warnings.end(), file.warnings.begin(), file.warnings.end());
    if (file.texture) ++effect.texture_count;
  }
  effect.side_files = uris.files_read();

  std::optional<Texture> spot;
  for (std::size_t i = 0; i < needs.size(); ++i) {
    particles::Appearance& appearance = effect.emitters[i].appearance;
    if (!needs[i].model.empty() && file_of(needs[i].model, true).solid) {
      appearance.shape = file_of(needs[i].model, true).solid;
    }
    if (needs[i].texture.empty()) continue;
    appearance.texture = file_of(needs[i].texture, false).texture;
    if (appearance.texture || !std::holds_alternative<particles::Sprite>(appearance.shape))
      continue;
    if (!spot) spot = make_soft_spot();
    appearance.texture = spot;
    appearance.window.reset();
    appearance.material.base_color_map = {};
  }
}

}  // namespace spinney::efk
