#pragma once

#include "assets/model_data.hpp"

namespace spinney {

/// As `Model::exposure`.
[[nodiscard]] float exposure_for_lights(const ModelData& model);

}  // namespace spinney
