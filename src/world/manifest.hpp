#pragma once

#include <filesystem>
#include <optional>

#include "world/toml.hpp"

// What reading and writing a world's folder agree on. docs/file-formats.md describes it.

namespace spinney::world {

inline constexpr std::string_view manifest_name = "manifest.toml";
inline constexpr int manifest_version = 2;

/// Throws unless it is a manifest of a version that is known. Errors do not name the file.
[[nodiscard]] Toml read_manifest(const std::filesystem::path& path);

/// Every other file is named for the digest of its content, as in `models/00c0ffee00c0ffee.spny`,
/// so none is ever changed.
[[nodiscard]] std::string stored_name(std::string_view stem, std::uint64_t digest,
                                      std::string_view extension);
/// Empty for any other name.
[[nodiscard]] std::optional<std::uint64_t> digest_in(const std::filesystem::path& name);

}  // namespace spinney::world
