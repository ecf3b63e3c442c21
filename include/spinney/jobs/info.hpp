#pragma once

#include "spinney/jobs/subject.hpp"
#include "spinney/scene/joints.hpp"

namespace spinney {

/// What a model, an effect or a world holds, as `spinney info` prints it.
struct SubjectInfo {
  struct ClipInfo {
    std::string name;
    Duration length;
  };
  struct CameraInfo {
    std::string name;
    std::string_view projection;  ///< "perspective" or "orthographic".
  };
  struct WorldInfo {
    std::uint64_t plants = 0;
    std::size_t regions = 0;
    std::vector<std::string> plant_types{};
    std::vector<std::size_t> level_counts{};  ///< In step with the types.
  };
  struct EffectInfo {
    std::size_t emitters = 0;
    std::size_t particles = 0;
    Duration time{};
  };

  std::uint64_t triangles = 0;
  Box bounds{};  ///< A point at the origin if nothing is drawn.
  std::size_t materials = 0;
  std::size_t textures = 0;
  std::size_t lights = 0;
  std::vector<ClipInfo> clips{};
  std::vector<CameraInfo> cameras{};
  std::vector<std::string> scenes{};
  std::vector<std::string> variants{};
  std::optional<WorldInfo> world{};
  std::optional<EffectInfo> effect{};
  bool is_from_cache = false;
  double load_ms = 0;
  std::vector<std::string> warnings{};
  std::vector<JointState> joints{};  ///< Their links are empty, since the scene is gone.
};

/// Of the job's file, in the job's pose.
[[nodiscard]] SubjectInfo info_of(const RenderJob& job, const JobContext& context = {});

}  // namespace spinney
