#pragma once

#include "support/gltf_text.hpp"

namespace spinney::test {

/// Adds the accessors of a sampler, and returns its JSON.
std::string add_sampler(GltfText& file, const std::vector<float>& times,
                        const std::vector<float>& values, std::string_view type,
                        std::string_view interpolation = "LINEAR");

/// The JSON of a clip of one channel.
[[nodiscard]] std::string clip_json(std::string_view name, int node, std::string_view path,
                                    std::string_view sampler);

/// The square, on node 0, with its bottom edge on joint "hip" (node 1) and its top on "neck" (node
/// 2, a metre above it), and a morph target that slides it a metre along z. Node 3 has a camera and
/// a light. Its clips are "Slide" (1 s: the hip from x = 0 to 2), "Nod" (2 s: the neck a quarter
/// turn about z) and "Lean" (0.5 s: the weight from 0 to 1).
[[nodiscard]] GltfText make_puppet();

}  // namespace spinney::test
