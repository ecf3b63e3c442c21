#pragma once

#include "formats/common/export.hpp"

namespace spinney {

/// Writes a model's file and its side files, and returns the warnings. `make` fills an export, and
/// may be called again with another stem.
///
/// A side file replaces only one that we wrote with the model now at `path`, and never one of
/// `inputs`; where any other is in the way, the stem gets a number. However the process ends, the
/// file at `path` is the old model with its side files or the new one with its own.
std::set<std::string> write_export(const std::filesystem::path& path,
                                   std::span<const std::filesystem::path> inputs,
                                   FunctionRef<void(Export&)> make);

[[nodiscard]] bool is_among_files(const std::filesystem::path& path,
                                  std::span<const std::filesystem::path> files);

}  // namespace spinney
