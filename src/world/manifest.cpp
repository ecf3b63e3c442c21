#include "world/manifest.hpp"

#include <charconv>

#include "core/system/read_file.hpp"
#include "spinney/world/world.hpp"

namespace spinney {
namespace world {

Toml read_manifest(const std::filesystem::path& path) {
  Toml root = Toml::parse(as_text(read_file(path).bytes));
  if (!root["spinney_world"]) fail("this is not the manifest of a world");
  if (const double version = root["spinney_world"].number();
      version != 1 && version != manifest_version) {
    fail("this is a world of version {}, and this Spinney reads versions 1 to {}", version,
         manifest_version);
  }
  return root;
}

std::string stored_name(std::string_view stem, std::uint64_t digest, std::string_view extension) {
  return fmt::format("{}{:016x}{}", stem, digest, extension);
}

std::optional<std::uint64_t> digest_in(const std::filesystem::path& name) {
  constexpr std::size_t digits = 16;
  const std::string stem = name.stem();
  const std::string_view hex = std::string_view(stem).substr(stem.rfind('_') + 1);
  std::uint64_t digest = 0;
  const bool is_digest =
      hex.size() == digits && std::from_chars(hex.begin(), hex.end(), digest, 16).ptr == hex.end();
  return is_digest ? std::optional(digest) : std::nullopt;
}

}  // namespace world

bool looks_like_world(const std::filesystem::path& path) {
  std::error_code ignored;
  return path.filename() == world::manifest_name ||
         std::filesystem::exists(path / world::manifest_name, ignored);
}

}  // namespace spinney
