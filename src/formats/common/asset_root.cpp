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

/// A robot's file is often in a folder such as "urdf", with one of these beside it.
constexpr auto mesh_folders = std::to_array<std::string_view>({"mesh", "meshes"});

constexpr auto mesh_endings = std::to_array<std::string_view>(
    {".3ds", ".3mf", ".bin", ".dae", ".fbx", ".glb", ".gltf", ".obj", ".off", ".ply", ".stl"});

bool is_among(std::span<const std::string_view> names, const fs::path& name) {
  return std::ranges::find(names, to_lower(name.native())) != names.end();
}

bool is_robot_part(const fs::path& path) {
  return is_among(mesh_endings, path.extension()) ||
         is_among(picture_and_material_endings, path.extension());
}

}  // namespace

bool is_under(const fs::path& path, const fs::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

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
  if (is_given_ || !is_in_sibling || use == SideFileUse::buffer) return false;
  if (use == SideFileUse::robot_part && is_among(mesh_folders, *in_path)) {
    return is_robot_part(path);
  }
  return is_among(conventional_folders, *in_path) &&
         is_among(picture_and_material_endings, path.extension());
}

bool AssetRoot::allows_in_package(const fs::path& path, const fs::path& opened) const {
  return allows(path, SideFileUse::robot_part) ||
         (!is_given_ && is_under(path, opened) && is_robot_part(path));
}

void AssetRoot::refuse(std::string_view uri) const {
  if (is_given_) fail("\"{}\" is outside the folder that `asset_root` allows", uri);
  fail(
      "\"{}\" is outside the model's folder; to read it, give `asset_root` a folder that holds "
      "both",
      uri);
}

}  // namespace spinney
