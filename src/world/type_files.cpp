#include "world/type_files.hpp"

#include <map>

#include "assets/checks.hpp"
#include "assets/cooked_texture.hpp"
#include "formats/spny/spny.hpp"
#include "image/codecs.hpp"
#include "spinney/image/image_files.hpp"
#include "world/keys.hpp"

// A level's model holds one texel in place of each texture. The pictures are files of their own,
// which all levels and types share. In version 1, each model held its textures itself.

namespace spinney::world {
namespace {

class TypeWriter {
 public:
  TypeWriter(WorldFolder& folder, std::string& manifest) : folder_(folder), manifest_(manifest) {}

  void write(const CookedType& cooked) {
    PlantType type = cooked.given;
    add_keys(Keys(manifest_ += "\n[[type]]\n"), type);
    type.levels[0].distance = {};
    for (std::size_t i = 0; i < type.levels.size(); ++i) {
      Keys keys(manifest_ += "[[type.level]]\n");
      keys.add("distance", type.levels[i].distance, {});
      keys.add("impostor", type.levels[i].is_impostor);
      write(ModelData::of(cooked.levels[i].baked));
    }
  }

 private:
  std::string store(std::string_view content, std::string_view extension) {
    return folder_.store(stored_name("models/", digest_of(as_bytes(content)), extension), content);
  }

  void write(ModelData model) {
    check_model(model);  // Or it could not be read again.
    std::string names;
    for (Texture& texture : model.textures) {
      std::string& name = names_[CookedTexture::of(texture).version];
      if (name.empty()) name = store(as_text(encode_png(texture.to_image())), ".png");
      names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", name);
      texture = Texture({{1, 1}, {Pixel()}}, texture.color_space());
    }
    if (!names.empty()) manifest_ += fmt::format("textures = [{}]\n", names);
    std::string file;
    spny::write_model(std::move(model), {}, [&](std::span<const Bytes> pieces) {
      for (const Bytes piece : pieces) file += as_text(piece);
    });
    manifest_ += fmt::format("model = \"{}\"\n", store(file, ".spny"));
  }

  WorldFolder& folder_;
  std::string& manifest_;
  std::map<std::uint64_t, std::string> names_;  ///< By a texture's version.
};

class TypeReader {
 public:
  TypeReader(const StoredFiles& files, bool has_picture_files)
      : files_(files), has_picture_files_(has_picture_files) {}

  PlantType read(const Toml& table) {
    PlantType type;
    add_keys(Keys(table), type);
    for (const Toml& own : table["level"].items()) {
      PlantLevel level = {read_model(own)};
      Keys(own).add("distance", level.distance, {});
      Keys(own).add("impostor", level.is_impostor);
      type.levels.push_back(std::move(level));
    }
    return type;
  }

 private:
  Model read_model(const Toml& level) {
    ModelData model = files_.read(level.required("model"), [&](const SharedBytes& file) {
      return spny::read_model(spny::Container(file));
    });
    if (has_picture_files_ && !model.textures.empty()) {
      const Toml& names = level.required("textures");
      if (names.items().size() != model.textures.size()) {
        names.fail_expecting("a picture for each texture of the model");
      }
      auto texture = model.textures.begin();
      for (const Toml& name : names.items()) {
        *texture = read_picture(name, texture->color_space());
        ++texture;
      }
    } else {
      for (Texture& texture : model.textures) texture = shared(texture);
    }
    with_place(level["model"].text(), [&] { check_totals(model, files_.limits); });
    return ModelData::seal(std::move(model));
  }

  Texture read_picture(const Toml& name, ColorSpace space) {
    const Key key = {files_.file_of(name).digest, 0, space};
    if (!textures_.contains(key)) {
      textures_.emplace(key, files_.read(name, [&](const SharedBytes& file) {
        return Texture(decode_image(file.bytes), space);
      }));
    }
    return textures_.at(key);
  }

  /// The first one read that is the same.
  Texture shared(const Texture& texture) {
    const CookedTexture& cooked = CookedTexture::of(texture);
    const Key key = {
        digest_of(std::as_bytes(cooked.texels)),
        digest_of(std::as_bytes(cooked.alphas)) + static_cast<std::uint64_t>(texture.size().width),
        cooked.space};
    return textures_.emplace(key, texture).first->second;
  }

  using Key = std::tuple<std::uint64_t, std::uint64_t, ColorSpace>;

  const StoredFiles& files_;
  bool has_picture_files_;
  std::map<Key, Texture> textures_;
};

}  // namespace

void write_types(const FieldData& field, WorldFolder& folder, std::string& manifest) {
  TypeWriter writer(folder, manifest);
  for (const CookedType& type : field.types) writer.write(type);
}

void read_types(const Toml& manifest, const StoredFiles& files, Field& field) {
  TypeReader reader(files, manifest["spinney_world"].number() > 1);
  for (const Toml& table : manifest["type"].items()) field.add_type(reader.read(table));
}

}  // namespace spinney::world
