#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "spinney/assets/environment.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/formats/load_model.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

struct Sunlight {
  Angle azimuth = 120_deg;  ///< As for `direction_at`.
  Angle elevation = 35_deg;
  float lux = 6;
  Color color{1, 0.92f, 0.8f};
  int shadow_size = 1024;  ///< As in `ShadowMaps`.
};

/// Colours are radiance. It glows round the sun, but leaves the sun's own light to that.
struct Sky {
  Color zenith{0.14f, 0.3f, 0.68f};
  Color horizon{0.66f, 0.76f, 0.86f};
  double clouds = 0.3;  ///< About the share that they cover.
  std::uint32_t seed = 0;
};

struct WorldCamera {
  std::string name{};
  DVec3 eye{0};
  DVec3 target{0, 0, -1};
  Angle vertical_fov = 40_deg;
};

/// All of a world that is not ground or plants.
struct Setting {
  std::optional<Sunlight> sun{};
  std::optional<Sky> sky{};
  std::optional<Fog> fog{};
  std::vector<WorldCamera> cameras{};
};

struct World {
  Field field = Field();
  Setting setting{};
  std::vector<std::string> warnings{};  ///< From growing it, a line each.
};

struct WorldInstance {
  Entity root;                  ///< It holds the field, and is above the rest.
  Entity sun;                   ///< Empty without one.
  std::vector<Entity> cameras;  ///< In step with the setting's.
};

/// The fog becomes the scene's, and the first camera its active one, unless it has its own.
WorldInstance instantiate(Scene& scene, Field field, const Setting& setting);

/// The sky, for `RenderOptions::environment`, or the studio if there is none. `threads` is as for
/// `Engine`.
[[nodiscard]] Environment make_environment(const Setting& setting, int threads = 0);

/// Whether it is a world's folder or manifest, by names alone.
[[nodiscard]] bool looks_like_world(const std::filesystem::path& path);

/// Reads the manifest and the types. Regions are read when they are first needed, so the folder
/// must stay. Throws an error that names the file, the line and the cause. Of the options,
/// `threads`, `progress` and `limits` apply; each level of each type counts as a model.
[[nodiscard]] World load_world(const std::filesystem::path& folder,
                               const LoadOptions& options = {});

/// Writes what the folder lacks, and then replaces its manifest, so at any moment it holds either
/// the old world or the new one, whole. Afterwards the field streams from this folder. Throws
/// rather than replace a manifest that it cannot read.
void save_world(const std::filesystem::path& folder, Field& field, const Setting& setting = {});

}  // namespace spinney
