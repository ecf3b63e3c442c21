#pragma once

#include "core/mapped_file.hpp"
#include "spinney/loaders/load_model.hpp"

namespace spinney {

/// Imports through Assimp in a child process, and returns a .spny file with its origin. Errors give
/// the cause, but not the file.
[[nodiscard]] SharedBytes import_in_child(const ModelBytes& file, const LoadOptions& options,
                                          const ImportProcess& process);

}  // namespace spinney
