#pragma once

#include "core/load_guard.hpp"
#include "core/system/read_file.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// Imports through Assimp in a child process, and returns a .spny file with its origin. `program`
/// is as in `ImportProcess`. Errors give the cause, but not the file.
[[nodiscard]] SharedBytes import_in_child(const ModelBytes& file, const LoadOptions& options,
                                          const std::filesystem::path& program,
                                          const Allowance& allowance);

/// The executable that is made from program/main.cpp.
[[nodiscard]] Bytes built_in_importer();

}  // namespace spinney
