#include <algorithm>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "formats/assimp/reader.hpp"
#include "image/codecs.hpp"

namespace spinney::assimp {
namespace {

/// Looks a material's properties up by Assimp's macros, which are a key and two numbers.
class Properties {
 public:
  explicit Properties(const aiMaterial& material)
      : list_(list_of(material.mProperties, material.mNumProperties)) {}

  template <class Value>
  [[nodiscard]] std::optional<Value> get(std::string_view key, unsigned kind,
                                         unsigned index) const {
    const Bytes bytes = find(key, kind, index);
    if (bytes.size() < sizeof(Value)) return std::nullopt;
    return read_unaligned<Value>(bytes.data());
  }

  [[nodiscard]] float number(std::string_view key, unsigned kind, unsigned index, float most,
                             float fallback) const {
    const float value = get<float>(key, kind, index).value_or(fallback);
    return std::isfinite(value) ? std::clamp(value, 0.0f, most) : fallback;
  }

  /// It is stored between its length and a zero.
  [[nodiscard]] std::string text(std::string_view key, unsigned kind, unsigned index) const {
    const std::string_view stored = as_text(find(key, kind, index));
    return std::string(stored.size() > 5 ? stored.substr(4, stored.size() - 5) : "");
  }

 private:
  [[nodiscard]] Bytes find(std::string_view key, unsigned kind, unsigned index) const {
    for (const aiMaterialProperty* property : list_) {
      if (text_of(property->mKey) == key && property->mSemantic == kind &&
          property->mIndex == index) {
        return std::as_bytes(std::span(property->mData, property->mDataLength));
      }
    }
    return {};
  }

  std::span<const aiMaterialProperty* const> list_;
};

Wrap to_wrap(std::optional<int> mode) {
  if (mode == aiTextureMapMode_Mirror) return Wrap::mirror;
  return mode == aiTextureMapMode_Clamp ? Wrap::clamp : Wrap::repeat;
}

void read_map(const Properties& properties, MapSlot slot, std::initializer_list<unsigned> kinds,
              SourceMaterial& source) {
  for (const unsigned kind : kinds) {
    source.pictures[slot] = properties.text(AI_MATKEY_TEXTURE(kind, 0));
    if (source.pictures[slot].empty()) continue;
    TextureMap& map = source.material.*map_fields[slot].member;
    map.sampler = {to_wrap(properties.get<int>(AI_MATKEY_MAPPINGMODE_U(kind, 0))),
                   to_wrap(properties.get<int>(AI_MATKEY_MAPPINGMODE_V(kind, 0)))};
    map.uv_set = properties.get<int>(AI_MATKEY_UVWSRC(kind, 0)) == 1 ? 1 : 0;
    const auto moved = properties.get<Vec4>(AI_MATKEY_UVTRANSFORM(kind, 0));
    if (moved && is_finite(*moved)) set_uv_transform(map, {moved->z, moved->w}, Vec2(*moved));
    return;
  }
}

void read_colors(const Properties& properties, SourceFormat format, SourceMaterial& source) {
  Material& material = source.material;
  const auto read = [&](Color& color, std::optional<Vec3> given, float factor = 1) {
    if (given) color = from_encoded(*given * factor);
  };
  read(material.base_color, properties.get<Vec3>(AI_MATKEY_COLOR_DIFFUSE));
  read(material.emissive, properties.get<Vec3>(AI_MATKEY_COLOR_EMISSIVE));
  read(material.ambient_color, properties.get<Vec3>(AI_MATKEY_COLOR_AMBIENT));
  // Assimp fills a highlight in even for Collada's Lambert materials.
  if (format != SourceFormat::collada ||
      properties.get<int>(AI_MATKEY_SHADING_MODEL) != aiShadingMode_Gouraud) {
    read(material.specular_color, properties.get<Vec3>(AI_MATKEY_COLOR_SPECULAR),
         properties.number(AI_MATKEY_SHININESS_STRENGTH, 1, 1));
  }
  material.shininess = properties.number(AI_MATKEY_SHININESS, 10'000, 0);
  material.opacity = properties.number(AI_MATKEY_OPACITY, 1, 1);
}

SourceMaterial read_material(const Properties& properties, SourceFormat format) {
  SourceMaterial source;
  source.material.name = properties.text(AI_MATKEY_NAME);
  read_colors(properties, format, source);
  read_map(properties, base_color_slot, {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR}, source);
  read_map(properties, specular_color_slot, {aiTextureType_SPECULAR}, source);
  read_map(properties, emissive_slot, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR},
           source);
  read_map(properties, normal_slot,
           {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT}, source);
  source.opacity_picture = properties.text(AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0));
  // Here a map takes the colour's place.
  if (!source.pictures[base_color_slot].empty()) source.material.base_color = {1, 1, 1};
  return source;
}

std::string file_name_of(std::string_view path) {
  return to_lower(path.substr(path.find_last_of("/\\") + 1));
}

/// By its number after a star, or by the name of the file that it was.
const aiTexture* find_embedded(const aiScene& scene, const std::string& name) {
  const std::span textures = list_of(scene.mTextures, scene.mNumTextures);
  for (std::size_t i = 0; i < textures.size(); ++i) {
    if (name == fmt::format("*{}", i) || name == text_of(textures[i]->mFilename)) {
      return textures[i];
    }
  }
  for (const aiTexture* texture : textures) {
    if (file_name_of(name) == file_name_of(text_of(texture->mFilename))) return texture;
  }
  return nullptr;
}

Image decode_embedded(const aiTexture& texture) {
  if (texture.mHeight == 0) {
    return decode_picture({reinterpret_cast<const std::byte*>(texture.pcData), texture.mWidth},
                          limits::decoded_side);
  }
  Image image{limits::checked_decoded_size(texture.mWidth, texture.mHeight, limits::decoded_side),
              {}};
  for (const aiTexel& texel : std::span(texture.pcData, image.size.area())) {
    image.pixels.push_back({texel.r, texel.g, texel.b, texel.a});
  }
  return image;
}

}  // namespace

std::vector<SourceMaterial> read_materials(const aiScene& scene, SourceFormat format) {
  std::vector<SourceMaterial> materials;
  for (const aiMaterial* material : list_of(scene.mMaterials, scene.mNumMaterials)) {
    materials.push_back(read_material(Properties(*material), format));
  }
  return materials;
}

Image read_picture(const aiScene& scene, const UriReader& uris, const std::string& name,
                   std::string& remark) {
  const aiTexture* embedded = find_embedded(scene, name);
  if (embedded == nullptr) return decode_named_picture(uris.read(name, remark).bytes, name);
  return with_place(fmt::format("\"{}\"", name), [&] { return decode_embedded(*embedded); });
}

}  // namespace spinney::assimp
