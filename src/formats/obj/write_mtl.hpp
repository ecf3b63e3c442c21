#pragma once

#include "formats/common/export.hpp"
#include "formats/common/export_pictures.hpp"

namespace spinney {

/// The MTL file of an OBJ, with the materials that are asked for.
class MaterialLibrary {
 public:
  MaterialLibrary(const ModelData& model, Export& output)
      : model_(model), output_(output), pictures_(model) {}

  /// No two are the same.
  const std::string& name_of(ModelData::OptionalIndex surface);

  /// OBJ has one set of coordinates, which is laid out for this map.
  [[nodiscard]] TextureMap leading_map(ModelData::OptionalIndex surface) const;

  /// Adds the side files, and returns the MTL file's name.
  std::string finish();

 private:
  void write_factors(const ModelData::Surface& surface);
  void write_maps(const ModelData::Surface& surface, const TextureMap& leading);

  const ModelData& model_;
  Export& output_;
  Pictures pictures_;
  std::map<ModelData::OptionalIndex, std::string> names_;
  std::set<std::string> taken_;
  std::string text_;
};

/// Three numbers in sRGB, each after a space.
[[nodiscard]] std::string to_encoded_words(const Color& color);

/// From a model that is checked and right-handed (write.cpp).
void write_obj(ModelData model, Export& output);

}  // namespace spinney
