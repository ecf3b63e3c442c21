#include "formats/common/asset_root.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// Downloads often keep the model in a folder such as "source", with one of these beside it.
constexpr auto conventional_folders = std::to_array<std::string_view>(
    {"image", "images", "img", "map", "maps", "mat", "material", "materials", "mtl", "sourceimages",
     "tex", "texture", "textures"});

constexpr auto picture_and_material_endings =
    std::to_array<std::string_view>({".avif", ".bmp", ".dds", ".exr", ".hdr", ".jpeg", ".jpg",
                                     ".ktx2", ".mtl", ".png", ".tga", ".tif", ".tiff", ".webp"});

bool is_among(std::span<const std::string_view> names, const fs::path& name) {
  return std::ranges::find(names, to_lower(name.native())) != names.end();
}

}  // namespace

AssetRoot::AssetRoot(const fs::path& model_folder, const std::optional<fs::path>& given)
    : is_given_(given.has_value()) {
  std::error_code error;
  root_ = fs::canonical(given.value_or(model_folder) / ".", error);
  if (error && given) {
    fail(ErrorKind::missing_file, "{}: the folder of `asset_root` cannot be opened: {}",
         given->string(), error.message());
  }
}

bool AssetRoot::allows(const fs::path& path, SideFileUse use) const {
  if (root_.empty()) return false;
  const auto [in_root, in_path] = std::ranges::mismatch(root_, path);
  if (in_root == root_.end()) return true;
  const bool is_in_sibling = std::next(in_root) == root_.end() && in_path != path.end();
  return !is_given_ && use == SideFileUse::decoded && is_in_sibling &&
         is_among(conventional_folders, *in_path) &&
         is_among(picture_and_material_endings, path.extension());
}

void AssetRoot::refuse(std::string_view uri) const {
  if (is_given_) fail("\"{}\" is outside the folder that `asset_root` allows", uri);
  fail(
      "\"{}\" is outside the model's folder; to read it, give `asset_root` a folder that holds "
      "both",
      uri);
}

}  // namespace spinney
