#pragma once

#include <map>

#include "formats/common/source_material.hpp"

namespace spinney {

/// Its pictures are named from `folder`. What is unknown or malformed in it is passed over.
[[nodiscard]] std::vector<SourceMaterial> read_mtl(Bytes file, std::string_view folder = "");

/// The materials of an OBJ file's libraries.
class MtlFiles {
 public:
  /// `lines` are what follows each `mtllib`.
  MtlFiles(std::span<const std::string> lines, const std::filesystem::path& model,
           const UriReader& uris, std::vector<std::string>& warnings);
  MtlFiles(const MtlFiles&) = delete;
  MtlFiles& operator=(const MtlFiles&) = delete;

  [[nodiscard]] bool empty() const { return materials_.empty(); }

  /// Null if there is none. Those who write the files by hand do not mind letter case.
  [[nodiscard]] const SourceMaterial* find(const std::string& name) const;

 private:
  void add_file(const std::string& name, const UriReader& uris, std::vector<std::string>& warnings);

  std::map<std::string, SourceMaterial> materials_;
  std::map<std::string, const SourceMaterial*> by_lower_name_;
};

}  // namespace spinney
