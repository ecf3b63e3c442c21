#pragma once

#include "foliage/field_data.hpp"
#include "world/stored_files.hpp"
#include "world/world_folder.hpp"

// Plant types in a world's folder.

namespace spinney::world {

/// Stores their files, and adds their tables to the manifest.
void write_types(const FieldData& field, WorldFolder& folder, std::string& manifest);

void read_types(const Toml& manifest, const StoredFiles& files, Field& field);

}  // namespace spinney::world
