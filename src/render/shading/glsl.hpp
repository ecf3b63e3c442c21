#pragma once

#include <cstdint>

#include "spinney/core/math.hpp"

// GLSL's names in C++, for the files that both compile. vulkan/shaders/prelude.glsl is the other
// half. The alignments are GLSL's, so a struct of these types has one layout in both languages.

namespace spinney::glsl {

// NOLINTBEGIN(readability-identifier-naming)
using uint = std::uint32_t;
using Flag = std::uint32_t;  ///< A `bool` in a buffer.
using ivec2 [[gnu::aligned(8)]] = glm::ivec2;
using vec2 [[gnu::aligned(8)]] = glm::vec2;
using vec3 [[gnu::aligned(16)]] = glm::vec3;
using vec4 [[gnu::aligned(16)]] = glm::vec4;
using mat3x4 [[gnu::aligned(16)]] = glm::mat3x4;
// NOLINTEND(readability-identifier-naming)

using glm::abs, glm::atan, glm::clamp, glm::cos, glm::exp, glm::max, glm::min, glm::mix, glm::pow,
    glm::sqrt, glm::step;

}  // namespace spinney::glsl
