#pragma once

#include "formats/format_table.hpp"

namespace spinney {

/// Reads a model that another names, as a step of that one's load and without the cache. It is as
/// its format's reader leaves it (load_model.cpp).
[[nodiscard]] ModelData import_part(const ModelBytes& file, const Format& format,
                                    const LoadOptions& options);

}  // namespace spinney
