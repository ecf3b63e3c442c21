#include <cmath>
#include <deque>
#include <map>

#include "core/affine.hpp"
#include "core/digest.hpp"
#include "core/limits.hpp"
#include "effects/colors.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/texture_outcome.hpp"
#include "formats/effekseer/reader.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs.hpp"

namespace spinney::efk {
namespace {

using particles::Solid;

/// The first frame of an `.efkmodel` file.
Solid read_solid(Bytes bytes, const LoadLimits& limits, std::vector<std::string>& remarks) {
  constexpr std::uint32_t newest_version = 6;
  ByteReader reader(bytes, "the model");
  const auto version = reader.read<std::uint32_t>();
  if (version > newest_version) {
    fail("this is not an .efkmodel of version {} or older", newest_version);
  }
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
    if (version >= 1) {
      vertex.color = particles::to_linear(Vec4(reader.read<glm::u8vec4>()) / 255.0f);
    }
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

/// One file, however many emitters name it and however they spell its path.
struct SideFile {
  std::string path;
  bool is_model = false;
  SharedBytes content{};
  std::optional<Texture> texture{};
  std::shared_ptr<const Solid> solid{};
  std::vector<std::string> warnings{};

  [[nodiscard]] std::string warning_of(const Error& error) const {
    return fmt::format("{}; the effect is drawn without this {}", error.what(),
                       is_model ? "model" : "texture");
  }

  void decode(const LoadLimits& limits) {
    try {
      with_place(fmt::format("\"{}\"", path), [&] {
        if (is_model) {
          solid = std::make_shared<const Solid>(read_solid(content.bytes, limits, warnings));
        } else {
          texture = Texture(fit_to_texture(decode_picture(content.bytes, limits::decoded_side),
                                           ColorSpace::srgb, limits.picture_side,
                                           fmt::format("\"{}\"", path), warnings));
        }
      });
    } catch (const Error& error) {
      warnings.push_back(warning_of(error));
    }
  }
};

class SideFiles {
 public:
  /// It stays where it is. Null if there is none to read.
  const SideFile* open(SideFile wanted, const UriReader& uris, std::vector<std::string>& warnings) {
    if (wanted.path.empty()) return nullptr;
    const auto [named, is_new_name] = by_path_.try_emplace({wanted.path, wanted.is_model});
    if (!is_new_name) return named->second;
    try {
      std::string remark;
      wanted.content = uris.read(wanted.path, remark);
      if (!remark.empty()) warnings.push_back(remark);
    } catch (const Error& error) {
      warnings.push_back(wanted.warning_of(error));
      return nullptr;
    }
    const SideFile*& same = by_content_[{digest_of(wanted.content.bytes), wanted.is_model}];
    if (same == nullptr) same = &files_.emplace_back(std::move(wanted));
    named->second = same;
    return same;
  }

  void decode(const LoadLimits& limits, EffectData& effect) {
    TexelBudget budget(limits);
    parallel_step(files_.size(), 0.9, [&](std::size_t i) {
      files_[i].decode(limits);
      budget.spend(files_[i].texture);
    });
    for (const SideFile& file : files_) {
      effect.warnings.insert(effect.warnings.end(), file.warnings.begin(), file.warnings.end());
      if (file.texture) ++effect.texture_count;
    }
  }

 private:
  std::deque<SideFile> files_;
  std::map<std::pair<std::string, bool>, const SideFile*> by_path_;
  std::map<std::pair<std::uint64_t, bool>, const SideFile*> by_content_;
};

}  // namespace

void read_side_files(std::span<const Dependencies> needs, const UriReader& uris,
                     const LoadLimits& limits, EffectData& effect) {
  SideFiles files;
  std::vector<std::pair<const SideFile*, const SideFile*>> opened;
  opened.reserve(needs.size());
  for (const auto& [texture, model] : needs) {
    const SideFile* picture = files.open({texture, false}, uris, effect.warnings);
    opened.emplace_back(picture, files.open({model, true}, uris, effect.warnings));
  }
  files.decode(limits, effect);
  effect.side_files = uris.side_files();

  std::optional<Texture> spot;
  for (std::size_t i = 0; i < needs.size(); ++i) {
    particles::Appearance& appearance = effect.emitters[i].appearance;
    const auto [picture, model] = opened[i];
    if (model != nullptr && model->solid) appearance.shape = model->solid;
    if (picture != nullptr) appearance.texture = picture->texture;
    if (!needs[i].texture.empty() && !appearance.texture &&
        std::holds_alternative<particles::Sprite>(appearance.shape)) {
      if (!spot) spot = make_soft_spot();
      appearance.texture = spot;
      appearance.window.reset();
      appearance.material.base_color_map = {};
    }
  }
}

}  // namespace spinney::efk
