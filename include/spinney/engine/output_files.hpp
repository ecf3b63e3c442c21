#pragma once

#include <filesystem>

#include "spinney/engine/outputs.hpp"

// Outputs as files, and as pictures for people. docs/labels.md describes the formats.

namespace spinney {

/// The endings of the files that can hold it, such as ".npy". Annotations have none.
[[nodiscard]] std::vector<std::string_view> endings_for(Output output);

/// `ending` is one of those, in any letter case. Throws for another, for an output that is empty,
/// and for a value that a 16-bit PNG cannot hold.
[[nodiscard]] std::vector<std::byte> encode_output(const Rendering& rendering, Output output,
                                                   std::string_view ending);

/// In the format that the name's ending says. The file appears whole or not at all.
void save_output(const std::filesystem::path& path, const Rendering& rendering, Output output);

/// In false colours, which mean nothing outside this one picture unless they are of ids, labels or
/// triangles. Throws for an output that is empty. Annotations need colour or ids beside them.
[[nodiscard]] Image preview_of(const Rendering& rendering, Output output);

/// Several side by side, each with its name. One alone is as `preview_of` gives it.
[[nodiscard]] Image preview_of(const Rendering& rendering, const std::vector<Output>& outputs);

}  // namespace spinney
