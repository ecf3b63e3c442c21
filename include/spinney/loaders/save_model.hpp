#pragma once

#include <filesystem>

#include "spinney/assets/model.hpp"

namespace spinney {

/// Writes the optimised form: one file that needs no other, and that `load_model` maps and uses in
/// place. It holds the scene and the variant that were loaded. Throws unless the name ends in
/// `.spny`, or if the file cannot be written, and then leaves an existing one as it was.
void save_model(const std::filesystem::path& path, const Model& model);

}  // namespace spinney
