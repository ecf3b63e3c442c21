// The keys of a `Setting`, which recipes and manifests share.

#include "assets/checks.hpp"
#include "core/srgb.hpp"
#include "world/keys.hpp"

namespace spinney::world {
namespace {

void add_keys(Keys keys, Sunlight& sun) {
  keys.add("azimuth", sun.azimuth, {});
  keys.add("elevation", sun.elevation, {-90, 90});
  keys.add("lux", sun.lux, not_negative);
  keys.add("color", sun.color);
  keys.add("shadow_size", sun.shadow_size, {16, 8192});
}

void add_keys(Keys keys, Sky& sky) {
  keys.add("zenith", sky.zenith);
  keys.add("horizon", sky.horizon);
  keys.add("clouds", sky.clouds, share_range);
  keys.add("seed", sky.seed);
}

void add_keys(Keys keys, Fog& fog) {
  keys.add("color", fog.color);
  if (auto* linear = std::get_if<LinearFog>(&fog.thickness)) {
    keys.add("near", linear->near, {});
    keys.add("far", linear->far, {});
  } else {
    keys.add("density", std::get<ExponentialFog>(fog.thickness).density, not_negative);
  }
}

void add_keys(Keys keys, WorldCamera& camera) {
  keys.add("name", camera.name);
  keys.add("eye", camera.eye, {});
  keys.add("target", camera.target, {});
  keys.add("fov", camera.vertical_fov, {0.01, 179});
}

Fog read_fog(const Toml& table, const std::optional<Sky>& sky) {
  constexpr float tone_map_offset = 0.04f;  // So that the land fades into the sky as it is drawn.
  const Vec3 horizon = to_vector(sky.value_or(Sky()).horizon);
  Fog fog = {to_color(glm::clamp(horizon - tone_map_offset, 0.0f, 1.0f)), ExponentialFog()};
  const bool has_near = static_cast<bool>(table["near"]);
  if (table["far"] || has_near) {
    if (table["density"]) fail("{}: give either this, or near and far", table["density"].place());
    fog.thickness = LinearFog();
  }
  add_keys(Keys(table), fog);
  with_place(table.place(), [&] { check_fog(fog); });
  return fog;
}

}  // namespace

Setting read_setting(const Toml& root, std::uint32_t seed) {
  Setting setting;
  if (const Toml& sun = root["sun"]) add_keys(Keys(sun), setting.sun.emplace(Sunlight()));
  if (const Toml& sky = root["sky"]) add_keys(Keys(sky), setting.sky.emplace(Sky{.seed = seed}));
  if (const Toml& fog = root["fog"]) setting.fog = read_fog(fog, setting.sky);
  for (const Toml& table : root["camera"].items()) {
    WorldCamera& camera = setting.cameras.emplace_back();
    add_keys(Keys(table), camera);
    static_cast<void>(table.required("eye"));
    if (const Toml& target = table.required("target"); camera.eye == camera.target) {
      fail("{}: expected another point than the eye", target.place());
    }
  }
  return setting;
}

void write_setting(Setting setting, std::string& text) {
  if (setting.sun) add_keys(Keys(text += "\n[sun]\n"), *setting.sun);
  if (setting.sky) add_keys(Keys(text += "\n[sky]\n"), *setting.sky);
  if (setting.fog) {
    check_fog(*setting.fog);
    add_keys(Keys(text += "\n[fog]\n"), *setting.fog);
  }
  for (WorldCamera& camera : setting.cameras) {
    if (camera.eye == camera.target) fail("camera \"{}\" looks at its own eye", camera.name);
    add_keys(Keys(text += "\n[[camera]]\n"), camera);
  }
}

}  // namespace spinney::world
