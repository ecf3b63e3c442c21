#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/core/progress.hpp"
#include "spinney/engine/frame.hpp"
#include "spinney/engine/outputs.hpp"
#include "spinney/engine/snapshot.hpp"
#include "spinney/engine/surfaces.hpp"
#include "spinney/render/backend.hpp"
#include "spinney/render/quality.hpp"
#include "spinney/render/stage_cost.hpp"

namespace spinney {

namespace detail {
struct EngineState;
}

/// A thin lens. An orthographic camera can have none.
struct DepthOfField {
  Length aperture{};   ///< Its diameter: the focal length over the f-number.
  Length focus = 1_m;  ///< The depth that is sharp.
};

struct RenderOptions {
  static constexpr int usual_blur_samples = 32;

  Size size{1024, 1024};  ///< At most 16384 a side. See also `picture_size_for`.
  int samples = 4;        ///< 1 or 4.
  CameraChoice camera{};
  Environment environment = Environment::studio();
  Background background{};
  ToneMap tone_map = ToneMap::neutral;
  /// Multiplies radiance before tone mapping. Without it, see `exposure_of`.
  std::optional<float> exposure{};
  Layers layers = first_layer;
  bool shadows = true;  ///< Whether lights and meshes that ask for shadows get them.
  bool effects = true;  ///< Whether particles are drawn.
  /// A cancelled picture stops within a tile on the CPU; a GPU finishes what it has been given.
  Progress* progress = nullptr;

  IdsOf ids_of = IdsOf::parts;
  std::optional<Snapshot> flow_to{};  ///< Of the same scene, before or after.

  /// These two blur colour and radiance, by averaging `blur_samples` pictures. The other outputs
  /// are from the middle of the lens and of the exposure.
  std::optional<DepthOfField> depth_of_field{};
  /// For motion blur. It poses the scene for a moment of the exposure, from -0.5 to 0.5, and may
  /// return where the camera is then. Its last call is for 0.
  std::function<std::optional<Viewpoint>(double moment)> shutter{};
  int blur_samples = usual_blur_samples;  ///< From 1 to 4096.

  /// A photograph that shows in place of the background. One of another size goes through
  /// `resized_to_cover` for each picture.
  std::shared_ptr<const Image> backplate{};

  /// The traced ones draw at most 2²⁵ pixels, such as 7680 × 4320.
  Quality quality = Quality::fast;
  Tracing tracing{};
};

/// One of several pictures.
struct RenderRequest {
  RenderOptions options{};
  RenderBuffers buffers{};
};

struct EngineOptions {
  /// Worker threads, the caller included. 0 means `usable_cpus`.
  int threads = 0;
  Backend backend{};
};

/// Draws scenes, and keeps its threads and memory from one picture to the next. The bytes of a
/// picture do not depend on the number of threads. One thread at a time may use an engine; use
/// several engines to draw several pictures at once. They may `render` one scene while no thread
/// changes it, and take turns if it has levels of detail or a field.
///
/// Rendering calls `Scene::update`, `Scene::update_lods` and `Field::update`, gives out ids, and
/// changes nothing else. It throws for an option out of range, and for a mesh whose geometry,
/// material or textures are not in `assets`.
class Engine {
 public:
  explicit Engine(const EngineOptions& options = {});
  Engine(Engine&& other) noexcept;  ///< `other` can then only be assigned to or destroyed.
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  /// The picture is in sRGB.
  [[nodiscard]] Image render(Scene& scene, const Assets& assets, const RenderOptions& options = {});

  /// Reuses the memory of `picture`.
  void render(Scene& scene, const Assets& assets, const RenderOptions& options, Image& picture);

  /// Draws the outputs that have room in `buffers`. At one sample a pixel, they all come from one
  /// pass of the CPU renderer.
  void render_into(Scene& scene, const Assets& assets, const RenderOptions& options,
                   const RenderBuffers& buffers);
  /// Likewise for many cameras. Small pictures are drawn side by side, one on each thread. No two
  /// may share a buffer.
  void render_into(Scene& scene, const Assets& assets, std::span<const RenderRequest> requests);

  [[nodiscard]] Rendering render_outputs(Scene& scene, const Assets& assets,
                                         const RenderOptions& options,
                                         const std::vector<Output>& outputs);

  /// For `RenderOptions::flow_to`. It costs a pass of depth, and a copy of all instances' matrices.
  [[nodiscard]] Snapshot snapshot(Scene& scene, const Assets& assets, const RenderOptions& options);

  /// Of the options, only the size, the camera, the layers and `ids_of` matter.
  [[nodiscard]] Surfaces render_surfaces(Scene& scene, const Assets& assets,
                                         const RenderOptions& options = {});

  /// Runs the stages of the scene's components (see component.hpp), and draws the frame's passes
  /// in order. `render` runs no stage. Steps run on the caller's thread, and what they throw passes
  /// through. The frame must not change during the call. On a GPU it returns while the last pass is
  /// still being drawn; `RenderTarget::picture` waits for that.
  void process(Scene& scene, Assets& assets, const Frame& frame);

  /// The cost of all that was drawn since the last call, in the order of the stages.
  std::vector<StageCost> take_costs();

  /// What a user should be told of its renderer, such as that no GPU was found for it.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  friend struct detail::EngineState;
  std::unique_ptr<detail::EngineState> state_;
};

/// One picture, from an engine made for it.
[[nodiscard]] Image render(Scene& scene, const Assets& assets, const RenderOptions& options = {});

/// Where these options put the camera. Passing the result back as the camera gives the same
/// picture, and spares framing the scene again.
[[nodiscard]] Viewpoint viewpoint_of(const Scene& scene, const Assets& assets,
                                     const RenderOptions& options);

/// The exposure that these options draw with. Unless they give one, it is 1, or the least
/// `Model::exposure` if all lights that shine came, as they are, from models that have one below 1.
/// That does not darken unlit colours, or emission and environments that are in no real unit.
[[nodiscard]] float exposure_of(const Scene& scene, const RenderOptions& options);

/// The poses that a scene goes through, and the picture that they are for.
struct Motion {
  std::size_t pose_count = 0;
  std::function<void(std::size_t)> set_pose{};  ///< It is called for each pose several times.
  Size size{1024, 1024};
  Layers layers = first_layer;
  bool frames_shadows = false;  ///< Those that lights will cast on the ground of `add_ground`.
};

/// One camera that frames all of the poses together. The scene is left in the last.
[[nodiscard]] Viewpoint viewpoint_of_motion(Scene& scene, const Assets& assets, const Orbit& orbit,
                                            const Motion& motion);

}  // namespace spinney
