// Lets GLSL compile the headers that it shares with C++. shading/glsl.hpp is the other half.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#define inline
#define constexpr const
#define double float
#define Flag bool
#define Address uvec2

const float pi_f = 3.14159265;

#include "assets/asset_layout.hpp"
#include "render/shading/constants.hpp"
#include "render/shading/material_model.hpp"
#include "render/vulkan/shader_structs.hpp"

float sum(vec3 value) { return value.x + value.y + value.z; }
