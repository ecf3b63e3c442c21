#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spinney/assets/environment.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/formats/load_model.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

namespace detail {
class SkyCache;
}

/// Under the atmosphere, `lux` and `color` are those at 35°, and change with the elevation.
struct Sunlight {
  Angle azimuth = 120_deg;  ///< As for `direction_at`.
  Angle elevation = 35_deg;
  float lux = 6;
  Color color{1, 0.92f, 0.8f};
  int shadow_size = 1024;  ///< As in `ShadowMaps`.
};

/// A physically based atmosphere, by day and by night, or a plain gradient. It shows the sun, but
/// leaves the sun's own light to that.
struct Sky {
  /// The radiance of a gradient. Changing either makes the sky one.
  Color zenith{0.14f, 0.3f, 0.68f};
  Color horizon{0.66f, 0.76f, 0.86f};
  double clouds = 0.3;  ///< About the share that they cover.
  std::uint32_t seed = 0;
  bool is_gradient = false;  ///< Even with the default colours.
};

/// Places the sun by the clock, in place of its own azimuth and elevation.
struct Day {
  double hour = 12;  ///< Solar time, from 0 to 24, when the world's time is 0.
  /// The hour after `duration`, which may be past 24. The clock runs on from there. Without it, the
  /// sun stands still.
  std::optional<double> until{};
  Duration duration = 20_s;
  Angle latitude = 45_deg;  ///< Negative in the south.
  int day_of_year = 110;    ///< From 1 to 366.
  Angle north = 180_deg;    ///< As an azimuth. By default north is -z, and east is +x.
};

struct Waypoint {
  DVec3 eye{0};
  DVec3 target{0, 0, -1};
};

struct WorldCamera {
  std::string name{};
  DVec3 eye{0};
  DVec3 target{0, 0, -1};
  Angle vertical_fov = 40_deg;
  /// Where it goes from there, on a smooth curve at an even speed. It waits at both ends. Either
  /// each eye differs from the one before, or all are the same and it only turns.
  std::vector<Waypoint> path{};
  Duration duration = 20_s;  ///< Of the whole path.
};

/// All of a world that is not ground or plants.
struct Setting {
  std::optional<Sunlight> sun{};
  std::optional<Sky> sky{};
  std::optional<Fog> fog{};
  std::vector<WorldCamera> cameras{};
  std::optional<Wind> wind{};  ///< Without it, the field keeps its own.
  std::optional<Day> day{};    ///< It needs a sun, and a sky that is no gradient.
};

struct World {
  Field field = Field();
  Setting setting{};
  std::vector<std::string> warnings{};  ///< From growing it, a line each.
};

struct WorldInstance {
  Entity root;                  ///< It holds the field, and is above the rest.
  Entity sun;                   ///< Empty without one. At night it is the moon.
  std::vector<Entity> cameras;  ///< In step with the setting's.
  bool owns_fog = false;  ///< Whether the scene's fog is the setting's, and so follows its sky.
  std::shared_ptr<detail::SkyCache> sky{};  ///< What does not change as the sun moves.
};

/// The fog becomes the scene's, and the first camera its active one, unless it has its own.
/// The sun and the cameras are as at time 0. Throws for a setting that is out of range.
WorldInstance instantiate(Scene& scene, Field field, const Setting& setting);

/// The sky at time 0, for `RenderOptions::environment`, or the studio if there is none. `threads`
/// is as for `Engine`.
[[nodiscard]] Environment make_environment(const Setting& setting, int threads = 0);

/// Brings the wind, the sun, the fog's colour and the cameras on paths to a time, and returns the
/// sky then. The result does not depend on earlier calls, and it is quick enough for each frame.
/// The setting's values may change between calls, but only `instantiate` adds a sun or a camera.
[[nodiscard]] Environment set_world_time(Scene& scene, const WorldInstance& instance,
                                         const Setting& setting, Duration time, int threads = 0);
/// The two halves of that.
void pose_world(Scene& scene, const WorldInstance& instance, const Setting& setting, Duration time);
[[nodiscard]] Environment make_environment(const WorldInstance& instance, const Setting& setting,
                                           Duration time, int threads = 0);

/// The fog's colour with which the land fades into this sky. Under the atmosphere, a setting's fog
/// has its own colour when the sun is at 35°, and follows the horizon from there.
[[nodiscard]] Color haze_color(const Sky& sky);

/// Starts the setting's day at this hour, and keeps the pace of its clock. It adds a day, a sun and
/// an atmosphere if they are missing. Throws unless the hour is from 0 to 24.
void set_hour(Setting& setting, double hour);
/// From 0 up to 24.
[[nodiscard]] double hour_at(const Day& day, Duration time);
/// The unit vector toward the sun, which may be below the horizon.
[[nodiscard]] DVec3 sun_direction(const Day& day, Duration time = {});

/// Where the camera is on its path. Throws for a path that cannot be followed.
[[nodiscard]] Waypoint waypoint_at(const WorldCamera& camera, Duration time);
/// Takes the camera's heights as above the ground, and makes them the field's. Its path gains
/// waypoints, to follow the ground between its own. Returns which of "eye", "target" and "path"
/// had no ground under them.
std::vector<std::string> lift_above_ground(WorldCamera& camera, const Field& field);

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
