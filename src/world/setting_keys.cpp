// The keys of a `Setting`, which recipes and manifests share.

#include "assets/checks.hpp"
#include "world/keys.hpp"
#include "world/setting.hpp"

namespace spinney::world {
namespace {

void add_duration(Keys keys, Duration& duration) {
  double count = duration.in_seconds();
  keys.add("duration", count, {0.001, 1e9});
  duration = seconds(count);
}

void add_keys(Keys keys, Sunlight& sun, bool has_own_place) {
  if (has_own_place) {
    keys.add("azimuth", sun.azimuth, {});
    keys.add("elevation", sun.elevation, {-90, 90});
  }
  keys.add("lux", sun.lux, not_negative);
  keys.add("color", sun.color);
  keys.add("shadow_size", sun.shadow_size, {16, 8192});
}

void add_keys(Keys keys, Sky& sky) {
  if (is_gradient(sky)) {
    keys.add("zenith", sky.zenith);
    keys.add("horizon", sky.horizon);
  }
  keys.add("clouds", sky.clouds, share_range);
  keys.add("seed", sky.seed);
}

void add_keys(Keys keys, Day& day) {
  keys.add("hour", day.hour, {0, 24});
  keys.add("until", day.until, {0, latest_hour});
  add_duration(keys, day.duration);
  keys.add("latitude", day.latitude, {-90, 90});
  keys.add("day_of_year", day.day_of_year, {1, 366});
  keys.add("north", day.north, {});
}

void add_keys(Keys keys, Wind& wind) {
  keys.add("direction", wind.direction, {});
  keys.add("strength", wind.strength, {0, 40});
  keys.add("gusts", wind.gusts, share_range);
}

void add_keys(Keys keys, Waypoint& waypoint) {
  keys.add("eye", waypoint.eye, {});
  keys.add("target", waypoint.target, {});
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
  if (!camera.path.empty()) add_duration(keys, camera.duration);
}

Fog read_fog(const Toml& table, const std::optional<Sky>& sky) {
  Fog fog = {haze_color(sky.value_or(Sky{.is_gradient = true})), ExponentialFog()};
  const bool has_near = static_cast<bool>(table["near"]);
  if (table["far"] || has_near) {
    if (table["density"]) fail("{}: give either this, or near and far", table["density"].place());
    fog.thickness = LinearFog();
  }
  add_keys(Keys(table), fog);
  with_place(table.place(), [&] { check_fog(fog); });
  return fog;
}

/// A day brings a sun and a sky with it.
void read_day(const Toml& root, std::uint32_t seed, Setting& setting) {
  const Toml& table = root["day"];
  Day& day = setting.day.emplace(Day());
  add_keys(Keys(table), day);
  if (day.until && *day.until < day.hour) {
    fail("{}: expected an hour after {}; the next morning's 6 is 30", table["until"].place(),
         day.hour);
  }
  for (const std::string_view key : {"azimuth", "elevation"}) {
    if (const Toml& given = root["sun"][key]) {
      fail("{}: [day] places the sun, so leave this out", given.place());
    }
  }
  for (const std::string_view key : {"zenith", "horizon"}) {
    if (const Toml& given = root["sky"][key]) {
      fail("{}: [day] colours the sky, so leave this out", given.place());
    }
  }
  if (!setting.sun) setting.sun = Sunlight();
  if (!setting.sky) setting.sky = Sky{.seed = seed};
}

WorldCamera read_camera(const Toml& table, const std::optional<Day>& day) {
  WorldCamera camera = {.path = std::vector<Waypoint>(table["path"].items().size())};
  if (day) camera.duration = day->duration;
  add_keys(Keys(table), camera);
  static_cast<void>(table.required("eye"));
  if (const Toml& target = table.required("target"); camera.eye == camera.target) {
    fail("{}: expected another point than the eye", target.place());
  }
  if (const Toml& duration = table["duration"]; duration && camera.path.empty()) {
    fail("{}: this is for a camera with a path", duration.place());
  }
  Waypoint last = {camera.eye, camera.target};
  for (std::size_t i = 0; i < camera.path.size(); ++i) {
    add_keys(Keys(table["path"].items()[i]), last);  // What it leaves out stays as it was.
    camera.path[i] = last;
  }
  table["path"].refuse_unknown_keys();  // A mistyped eye would be blamed for standing still.
  with_place(table.place(), [&] { check_path(camera); });
  return camera;
}

}  // namespace

Setting read_setting(const Toml& root, std::uint32_t seed) {
  constexpr double breeze = 4;
  Setting setting;
  if (const Toml& sun = root["sun"]) add_keys(Keys(sun), setting.sun.emplace(Sunlight()), true);
  if (const Toml& sky = root["sky"]) {
    const bool has_zenith = static_cast<bool>(sky["zenith"]);
    setting.sky = Sky{.seed = seed, .is_gradient = sky["horizon"] || has_zenith};
    add_keys(Keys(sky), *setting.sky);
  }
  if (root["day"]) read_day(root, seed, setting);
  if (const Toml& fog = root["fog"]) setting.fog = read_fog(fog, setting.sky);
  if (const Toml& wind = root["wind"]) {
    add_keys(Keys(wind), setting.wind.emplace(Wind{.strength = breeze}));
  }
  for (const Toml& table : root["camera"].items()) {
    setting.cameras.push_back(read_camera(table, setting.day));
  }
  return setting;
}

void write_setting(Setting setting, std::string& text) {
  check_day(setting);
  if (setting.sun) add_keys(Keys(text += "\n[sun]\n"), *setting.sun, !setting.day);
  if (setting.sky) add_keys(Keys(text += "\n[sky]\n"), *setting.sky);
  if (setting.day) add_keys(Keys(text += "\n[day]\n"), *setting.day);
  if (setting.fog) {
    check_fog(*setting.fog);
    add_keys(Keys(text += "\n[fog]\n"), *setting.fog);
  }
  if (setting.wind) add_keys(Keys(text += "\n[wind]\n"), *setting.wind);
  for (WorldCamera& camera : setting.cameras) {
    if (camera.eye == camera.target) fail("camera \"{}\" looks at its own eye", camera.name);
    check_path(camera);
    add_keys(Keys(text += "\n[[camera]]\n"), camera);
    for (Waypoint& waypoint : camera.path) add_keys(Keys(text += "[[camera.path]]\n"), waypoint);
  }
}

}  // namespace spinney::world
