#include "support/animated_gltf.hpp"

#include <fmt/format.h>

namespace spinney::test {

std::string add_sampler(GltfText& file, const std::vector<float>& times,
                        const std::vector<float>& values, std::string_view type,
                        std::string_view interpolation) {
  const std::size_t width = type == "SCALAR" ? 1 : static_cast<std::size_t>(type.back() - '0');
  const std::string input = file.add_accessor(packed(times), 5126, "SCALAR", times.size());
  const std::string output = file.add_accessor(packed(values), 5126, type, values.size() / width);
  return fmt::format(R"({{"input": {}, "output": {}, "interpolation": "{}"}})", input, output,
                     interpolation);
}

std::string clip_json(std::string_view name, int node, std::string_view path,
                      std::string_view sampler) {
  return fmt::format(R"({{"name": "{}", "samplers": [{}],
      "channels": [{{"sampler": 0, "target": {{"node": {}, "path": "{}"}}}}]}})",
                     name, sampler, node, path);
}

GltfText make_puppet() {
  GltfText file;
  file.add_accessor(packed<std::uint8_t>({0, 9, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), 5121,
                    "VEC4", 4);
  file.add_accessor(packed<float>({1, 0, 0, 0, 0.5f, 0, 0, 0, 1, 0, 0, 0, 3, 0, 0, 0}), 5126,
                    "VEC4", 4);
  file.add_accessor(packed(std::vector(4, Vec3(0, 0, 1))), 5126, "VEC3", 4);
  file.add_accessor(packed<glm::mat4>({glm::mat4(1), glm::mat4(to_matrix({{0, -1, 0}}))}), 5126,
                    "MAT4", 2);
  file.set_primitive(
      R"({"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "JOINTS_0": 3, "WEIGHTS_0": 4},
      "indices": 2, "targets": [{"POSITION": 5}]})");
  file.members["skins"] = R"([{"joints": [1, 2], "inverseBindMatrices": 6}])";
  file.members["cameras"] = R"([{"perspective": {"yfov": 1, "znear": 0.1, "zfar": 50}}])";
  file.members["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "spot", "name": "lamp"}]}})";
  file.members["nodes"] = R"([{"name": "square", "mesh": 0, "skin": 0, "translation": [7, 7, 7]},
      {"name": "hip", "children": [2]}, {"name": "neck", "translation": [0, 1, 0]},
      {"name": "rig", "camera": 0, "translation": [1, 2, 9], "rotation": [0.1, 0.2, 0.3, 0.927],
       "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
  file.members["scenes"] = R"([{"nodes": [0, 1, 3]}])";
  const std::array clips = {
      clip_json("Slide", 1, "translation", add_sampler(file, {0, 1}, {0, 0, 0, 2, 0, 0}, "VEC3")),
      clip_json("Nod", 2, "rotation",
                add_sampler(file, {0, 2}, {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f}, "VEC4")),
      clip_json("Lean", 0, "weights", add_sampler(file, {0, 0.5f}, {0, 1}, "SCALAR"))};
  file.members["animations"] = fmt::format("[{}]", fmt::join(clips, ", "));
  return file;
}

}  // namespace spinney::test
