#pragma once

#include "formats/common/source_material.hpp"
#include "formats/fbx/objects.hpp"

namespace spinney::fbx {

/// The pictures of a file's textures: those that it holds, and else side files.
class TexturePictures {
 public:
  /// The arguments must outlive it.
  TexturePictures(const Objects& objects, const UriReader& uris);

  /// Returns the name of the texture's picture, and lays out `map` as it says. For a stack of
  /// layers or a graph of shaders, that is the first picture in it. Empty if there is none.
  [[nodiscard]] std::string lay_out(const Object& texture, std::string_view second_uv_set,
                                    TextureMap& map) const;

  /// As a `PictureReader`.
  [[nodiscard]] Image read(const std::string& name, std::string& remark) const;

 private:
  [[nodiscard]] std::string file_name_of(const Object& object) const;
  [[nodiscard]] std::string picture_of(const Object& texture) const;

  const Document& document_;
  const UriReader& uris_;
  std::map<std::string, const Record*> contents_;  ///< By the names of their pictures.
  std::map<const Object*, std::string> names_of_videos_;
};

}  // namespace spinney::fbx
