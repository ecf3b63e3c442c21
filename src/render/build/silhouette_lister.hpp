#pragma once

#include <deque>

#include "render/build/batcher.hpp"
#include "render/build/gatherer.hpp"

namespace spinney {

/// One object, to be drawn as if nothing else were there.
struct Silhouette {
  std::uint32_t id = 0;
  const Source* source = nullptr;  ///< Of one of its parts.
  std::uint32_t instance = 0;      ///< Or the plant's number.
  DAffine frame{1};                ///< As `frame_of_object`.
  const CookedType* plant_type = nullptr;
  glm::ivec2 corner{0};  ///< Of the pass's target, in the picture.
  Pass pass{};           ///< Its target has a size, and no views yet.

  /// The tight box around its vertices, in its own space.
  [[nodiscard]] Box box() const;
};

/// Makes a small pass for each object that may be in view, seen or hidden. Terrain and effects are
/// no objects.
class SilhouetteLister {
 public:
  struct Job {
    const Scene& scene;
    const Assets& assets;
    PassRequest request;  ///< It must have ids.
    glm::ivec2 margin;    ///< How far a pass may reach past the picture's edges, in pixels.
    /// Sorted. A wood hides most of its plants, so of those only the ones with these ids are
    /// listed.
    std::span<const std::uint32_t> shown_ids;
  };

  /// They are good until the next call, or until the scene changes.
  [[nodiscard]] std::span<Silhouette> list(Job job);

 private:
  /// Drawables with the same key are parts of the same objects.
  struct Part {
    std::pair<std::uint32_t, std::size_t> key;
    const Source* source;
    const Drawable* drawable;
  };

  void add_group(const Job& job, std::span<const Part> parts);
  void add_mesh(const Job& job, std::span<const Part> parts, std::optional<std::uint32_t> instance);
  void add_plants(const Job& job, const Source& field);
  /// Its pass is empty, and holds `volumes_`. Null if none of them is in view.
  Silhouette* begin(const Job& job, const Source& source, std::uint32_t instance,
                    float stroke_margin);

  Gatherer gatherer_;
  Deformer deformer_;
  Batcher batcher_;
  SourceTable sources_;
  View view_;
  Frustum frustum_;
  std::vector<Part> parts_;
  std::vector<std::uint32_t> instances_;
  std::vector<Drawable> own_drawables_;
  std::vector<Volume> volumes_;
  std::deque<PlantLister::LonePlant> plants_;
  std::vector<Silhouette> silhouettes_;  ///< Those past the count keep their memory.
  std::size_t count_ = 0;
};

}  // namespace spinney
