#include "render/build/terrain_chunks.hpp"

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "foliage/terrain_mesh.hpp"

namespace spinney {
namespace {

// In view, a node is split while its quads would be wider than this, in pixels. What is out of view
// only casts shadows, and is split within a share of its width.
constexpr double widest_quad = 12;
constexpr double split_out_of_view = 0.75;

DAffine matrix_of(const TerrainChunks::Job& job, Square region) {
  DAffine matrix = job.matrix;
  matrix[3] = transform_point(matrix, job.field.origin_of(region));
  return matrix;
}

}  // namespace

void TerrainChunks::begin_list() {
  constexpr std::uint64_t lists_kept = 8;  // A frame may draw several views.
  ++list_count_;
  std::erase_if(
      meshes_, [&](const auto& entry) { return entry.second.last_use + lists_kept < list_count_; });
}

TerrainPatch TerrainChunks::patch_of(const Job& job, const ChunkRequest& wanted) {
  return {wanted.ground->heights,
          wanted.level,
          wanted.node,
          job.field.spacing(),
          on_ground(job.field.origin_of(wanted.region)),
          job.field.layers.raggedness};
}

// It is filled in for each list, since the layers may have changed.
const OwnMaterial* TerrainChunks::painted_look_of(const Job& job, const ChunkRequest& wanted) {
  Mesh& mesh = *wanted.mesh;
  if (mesh.paint.empty()) return nullptr;
  if (!mesh.painted_look) mesh.painted_look = std::make_unique<OwnMaterial>();
  *mesh.painted_look = job.field.layers.look;
  mesh.paint.add_to(*mesh.painted_look, patch_of(job, wanted));
  return mesh.painted_look.get();
}

void TerrainChunks::visit(const Job& job, const DAffine& matrix, const DVec3& eye,
                          ChunkRequest wanted) {
  const Heights::Node& node = wanted.ground->heights.node(wanted.level, wanted.node);
  if (node.quads == 0) return;
  const double spacing = job.field.spacing();
  const double width = job.field.cell_width() * (1 << wanted.level);
  const Rectangle area = wanted.node.area(width);
  const Box box = {{area.min.x, node.min - skirt_depth(node, wanted.level, spacing), area.min.y},
                   {area.max.x, node.max, area.max.y}};
  wanted.is_seen = job.frustum.may_hold(Volume::of(matrix, box.center(), box.size() / 2.0));
  if (!wanted.is_seen && !job.wants_casters) return;

  // A coarse quad is lost with any of its corners, so ground that ends is drawn finer.
  const bool is_whole = node.quads == std::uint32_t{cell_side * cell_side} << (2 * wanted.level);
  const double distance = glm::distance(eye, glm::clamp(eye, box.min, box.max));
  const double magnification =
      job.view.focal.y *
      (job.view.is_orthographic ? largest_stretch(glm::dmat3(matrix)) : 1 / distance);
  const bool is_coarse = wanted.is_seen
                             ? width / cell_side * magnification > (is_whole ? widest_quad : 2)
                             : distance < split_out_of_view * width;
  if (wanted.level > 0 && is_coarse) {
    for (int i = 0; i < 4; ++i) {
      visit(job, matrix, eye,
            {wanted.ground,
             wanted.region,
             wanted.level - 1,
             {2 * wanted.node.x + i % 2, 2 * wanted.node.z + i / 2}});
    }
    return;
  }
  wanted.mesh =
      &meshes_[{node.version, wanted.level, wanted.node, spacing, job.field.layers.raggedness}];
  wanted.mesh->last_use = list_count_;
  wanted_.push_back(wanted);
}

std::span<const TerrainChunks::Chunk> TerrainChunks::choose(const Job& job) {
  wanted_.clear();
  for (const auto& [square, slot] : job.field.regions) {
    if (!slot.region || slot.region->heights.empty()) continue;
    const DAffine matrix = matrix_of(job, square);
    visit(job, matrix, inverse_transform_point(matrix, DVec3(0)),
          {slot.region.get(), square, slot.region->heights.top_level(), {}});
  }
  unmade_.clear();
  for (const ChunkRequest& wanted : wanted_) {
    if (!wanted.mesh->geometry || !wanted.mesh->paint.is_current(wanted.ground->paint)) {
      unmade_.push_back(&wanted);
    }
  }
  parallel_for(unmade_.size(), [&](std::size_t i) {
    const ChunkRequest& wanted = *unmade_[i];
    if (!wanted.mesh->geometry) wanted.mesh->geometry = make_terrain_mesh(patch_of(job, wanted));
    wanted.mesh->paint.refresh(wanted.ground->paint, wanted.level, wanted.node);
  });
  chunks_.clear();
  for (const ChunkRequest& wanted : wanted_) {
    const std::optional<Geometry>& geometry = wanted.mesh->geometry;
    if (geometry && geometry->triangle_count() > 0) {
      chunks_.push_back({matrix_of(job, wanted.region), &*geometry, painted_look_of(job, wanted),
                         wanted.is_seen});
    }
  }
  return chunks_;
}

}  // namespace spinney
