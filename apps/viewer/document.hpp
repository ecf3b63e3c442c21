#pragma once

#include "common/program.hpp"
#include "viewer/brush.hpp"
#include "viewer/camera_rig.hpp"

namespace spinney::viewer {

/// An open model, effect or world, and how it is being looked at. It knows nothing of windows. What
/// returns text returns a line for the user.
class Document {
 public:
  Document(RenderJob job, Engine& engine);

  [[nodiscard]] Field* field() { return subject_.scene.field(subject_.instance.root); }
  [[nodiscard]] const std::filesystem::path& path() const { return job_.model; }

  /// The free camera, which takes over from a file's.
  [[nodiscard]] CameraRig& rig();
  void reset_view();
  std::string choose_next_camera();
  std::string choose_next_clip();
  std::string play_or_pause();
  [[nodiscard]] bool is_playing() const;
  void resize(Size size) { options_.size = size; }
  bool is_wireframe = false;
  Brush brush;

  /// Pixels are those of the size that it was last given.
  [[nodiscard]] std::string name_what_is_at(const glm::dvec2& pixel);
  bool dab_at(const glm::dvec2& pixel);
  std::string save();
  std::string save_screenshot(Engine& engine);
  [[nodiscard]] std::string render_line(std::span<const std::string> look_arguments) const;
  [[nodiscard]] std::string counts() const;

  /// Steps it, and draws it into the target. A whole frame waits for the regions that it needs.
  void draw(Engine& engine, const RenderTarget& target, Duration elapsed, bool has_shadows,
            bool is_whole);
  [[nodiscard]] int samples() const { return options_.samples; }

  std::string choose_next_quality();
  /// Whether `refine` has more to add to the picture of the last `draw`.
  [[nodiscard]] bool can_refine() const;
  /// Traces the picture, with more paths each time. Once it is cancelled, it starts again.
  void refine(Engine& engine, Progress& progress, Image& picture);
  [[nodiscard]] std::string refinement() const;

 private:
  void start_effect(Effect& effect);
  void advance_world(Duration elapsed);
  [[nodiscard]] Viewpoint viewpoint() const;
  [[nodiscard]] std::vector<RayHit> hits_at(const glm::dvec2& pixel) const;
  [[nodiscard]] int most_paths() const;
  [[nodiscard]] RenderPass pass_into(const RenderTarget& target) const;

  RenderJob job_;
  Subject subject_;
  RenderOptions options_;
  MaterialId wire_;
  Box box_;  ///< An effect's takes in all of its times.
  DVec3 middle_{0};
  std::uint64_t triangles_ = 0;
  CameraRig rig_;
  std::optional<std::size_t> camera_;  ///< One of the file's, in place of the rig.
  std::optional<std::size_t> clip_;
  bool is_world_playing_ = false;
  int paths_ = 0;  ///< That the still picture has so far.
};

}  // namespace spinney::viewer
