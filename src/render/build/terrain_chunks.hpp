#pragma once

#include <map>
#include <memory>

#include "foliage/field_data.hpp"
#include "foliage/paint_maps.hpp"
#include "render/build/frustum.hpp"

namespace spinney {

/// Chooses the nodes of a field's ground that a view draws, and keeps their meshes from one list to
/// the next.
class TerrainChunks {
 public:
  struct Chunk {
    DAffine matrix;  ///< Relative to the eye.
    const Geometry* geometry;
    const OwnMaterial* painted_look;  ///< Null if it has no paint, and so the field's look.
    bool is_seen;
  };

  struct Job {
    const FieldData& field;
    DAffine matrix;  ///< Of the field, relative to the eye.
    const View& view;
    const Frustum& frustum;
    bool wants_casters;
  };

  /// Forgets the meshes that no recent list has used.
  void begin_list();

  /// Good until the next call.
  [[nodiscard]] std::span<const Chunk> choose(const Job& job);

 private:
  /// A node's version is unique to one edit of one region.
  using Key = std::tuple<std::uint64_t, int, Square, double, double>;

  struct Mesh {
    std::optional<Geometry> geometry;
    PaintMaps paint;
    std::unique_ptr<OwnMaterial> painted_look;
    std::uint64_t last_use = 0;
  };

  struct ChunkRequest {
    const Region* ground;
    Square region;
    int level;
    Square node;
    bool is_seen = false;
    Mesh* mesh = nullptr;
  };

  [[nodiscard]] static TerrainPatch patch_of(const Job& job, const ChunkRequest& wanted);
  [[nodiscard]] static const OwnMaterial* painted_look_of(const Job& job,
                                                          const ChunkRequest& wanted);
  void visit(const Job& job, const DAffine& matrix, const DVec3& eye, ChunkRequest wanted);

  std::map<Key, Mesh> meshes_;
  std::vector<ChunkRequest> wanted_;
  std::vector<const ChunkRequest*> unmade_;
  std::vector<Chunk> chunks_;
  std::uint64_t list_count_ = 0;
};

}  // namespace spinney
