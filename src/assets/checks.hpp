#pragma once

#include "spinney/assets/camera.hpp"
#include "spinney/assets/fog.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/assets/material.hpp"

namespace spinney {

namespace detail {
struct ModelData;
}
using detail::ModelData;

/// Each throws an error that names the first field out of range, and its value.
void check_material(const Material& material);
void check_camera(const Camera& camera);
void check_light(const Light& light);
void check_fog(const Fog& fog);

/// Throws unless every index is in range, and every value one that a scene takes.
void check_model(const ModelData& model);

}  // namespace spinney
