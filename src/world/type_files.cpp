#include "world/type_files.hpp"

#include "assets/checks.hpp"
#include "formats/spny/spny.hpp"
#include "world/keys.hpp"

namespace spinney::world {
namespace {

PlantType read_type(const Toml& table, const StoredFiles& files) {
  PlantType type;
  add_keys(Keys(table), type);
  for (const Toml& own : table["level"].items()) {
    PlantLevel level = {files.read(own.required("model"), [&](const SharedBytes& file) {
      ModelData model = spny::read_model(spny::Container(file));
      check_totals(model, files.limits);
      return ModelData::seal(std::move(model));
    })};
    Keys(own).add("distance", level.distance, {});
    Keys(own).add("impostor", level.is_impostor);
    type.levels.push_back(std::move(level));
  }
  return type;
}

void write_type(const CookedType& cooked, WorldFolder& folder, std::string& manifest) {
  PlantType type = cooked.given;
  add_keys(Keys(manifest += "\n[[type]]\n"), type);
  type.levels[0].distance = {};
  for (std::size_t i = 0; i < type.levels.size(); ++i) {
    Keys keys(manifest += "[[type.level]]\n");
    keys.add("distance", type.levels[i].distance, {});
    keys.add("impostor", type.levels[i].is_impostor);
    const ModelData& model = ModelData::of(cooked.levels[i].baked);
    check_model(model);  // Or it could not be read again.
    std::string file;
    spny::write_model(model, {}, [&](std::span<const Bytes> pieces) {
      for (const Bytes piece : pieces) file += as_text(piece);
    });
    manifest +=
        fmt::format("model = \"{}\"\n",
                    folder.store(stored_name("models/", digest_of(as_bytes(file)), ".spny"), file));
  }
}

}  // namespace

void write_types(const FieldData& field, WorldFolder& folder, std::string& manifest) {
  for (const CookedType& type : field.types) write_type(type, folder, manifest);
}

void read_types(const Toml& manifest, const StoredFiles& files, Field& field) {
  for (const Toml& table : manifest["type"].items()) field.add_type(read_type(table, files));
}

}  // namespace spinney::world
