#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "spinney/render/viewpoint.hpp"

// NeRF's transforms.json, as the original paper's data, Instant NGP and Nerfstudio write it. Its
// matrices are taken in the scene's own world space.

namespace spinney {

struct NerfFrame {
  Viewpoint viewpoint{};
  Size size{};
  std::string picture{};  ///< These two paths are relative to the file, and may be empty.
  std::string depth{};
};

/// With `size`, each lens is scaled to it. Without, frames have the size that the file states, or
/// else 800 × 800. Throws an error that names the file and the key.
[[nodiscard]] std::vector<NerfFrame> load_nerf_cameras(const std::filesystem::path& path,
                                                       std::optional<Size> size = {});

/// Throws for a camera out of range, and for k4 to k6 of a radial-tangential lens, which the format
/// lacks.
[[nodiscard]] std::string encode_nerf_cameras(std::span<const NerfFrame> frames);

}  // namespace spinney
