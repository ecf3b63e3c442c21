#include "spinney/engine/load.hpp"

#include "spinney/image/image_files.hpp"

namespace spinney {

Texture load_texture(const std::filesystem::path& path, ColorSpace space) {
  return Texture(load_image(path), space);
}

Environment load_environment(const std::filesystem::path& path, const LoadOptions& options) {
  return Environment(load_hdr_image(path), options.threads);
}

}  // namespace spinney
