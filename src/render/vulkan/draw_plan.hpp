#pragma once

#include "render/vulkan/resource_cache.hpp"
#include "render/vulkan/shader_data.hpp"

namespace spinney::vulkan {

/// One instanced draw.
struct Draw {
  const Batch* batch = nullptr;
  Phase phase = opaque_phase;
  MeshletRange meshlets{};
  std::uint32_t source = 0;  ///< `is_instance`, `is_plant` or neither.
  bool is_mirrored = false;
  bool dissolves = false;
  Vec2 card_axis{0};
  std::uint32_t first_reference = 0;
  std::uint32_t reference_count = 0;
};

/// Culls a pass's blocks and plants, and lists what is left as draws. It keeps its memory from one
/// pass to the next.
class DrawPlan {
 public:
  void make(const Pass& pass, ResourceCache& resources);

  std::vector<Draw> draws;
  std::vector<Reference> references;
  std::vector<ObjectData> objects;

 private:
  struct Entry {
    std::int64_t order;
    const Batch* batch;
    Phase phase;
    std::uint32_t placement;
  };

  /// A part of a plant that shows.
  struct VisiblePart {
    std::uint32_t bucket;  ///< Those with one number share a draw.
    const PlantRun* run;
    Reference reference;  ///< Its address is still relative to the run's.
  };
  class PlantPicker;

  void list_entries(const Pass& pass, std::initializer_list<Phase> phases);
  void add_entries(const Pass& pass, ResourceCache& resources);
  void add_block(const Pass& pass, const Placement& placement, Draw draw, ResourceCache& resources);
  /// To the last draw, if that is alike.
  void add(const Draw& draw, const Reference& reference);
  std::uint32_t add_object(const DAffine& matrix, const View& view, const Vec3& tint = Vec3(1));
  /// (plan_plants.cpp)
  void add_plants(const Pass& pass, ResourceCache& resources);

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> places_;
  std::vector<std::vector<VisiblePart>> picks_;  ///< For each block of plants.
};

}  // namespace spinney::vulkan
