#include "spinney/scene/optimize.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <tuple>

#include "assets/material_maps.hpp"
#include "assets/model_data.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Maps each id to the first that was seen of those with equal assets. Equal assets must have equal
/// hashes.
template <class AssetId>
class Representatives {
 public:
  AssetId find(AssetId id, FunctionRef<std::size_t()> hash, FunctionRef<bool(AssetId)> equals) {
    AssetId& found = known_[id];
    if (found) return found;
    std::vector<AssetId>& alike = by_hash_[hash()];
    const auto equal = std::ranges::find_if(alike, equals);
    found = equal != alike.end() ? *equal : alike.emplace_back(id);
    return found;
  }

 private:
  std::map<AssetId, AssetId> known_;
  std::map<std::size_t, std::vector<AssetId>> by_hash_;
};

template <class Value>
std::size_t hash_of(std::span<const Value> values) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

std::size_t hash_of(const Geometry& geometry) {
  return hash_of(geometry.positions()) + 3 * hash_of(geometry.indices()) +
         5 * hash_of(geometry.uvs()) + 7 * hash_of(geometry.second_uvs()) +
         11 * hash_of(geometry.colors()) + 13 * hash_of(geometry.normals());
}

/// Of what tends to differ among many materials.
std::size_t hash_of(const Material& material) {
  std::size_t hash = 0;
  const auto add = [&](std::initializer_list<float> numbers) {
    for (const float number : numbers) hash = 31 * hash + std::hash<float>()(number);
  };
  add({material.opacity, material.metallic, material.roughness, material.emissive.red,
       material.emissive.green, material.emissive.blue, material.emissive_strength,
       material.alpha_cutoff, material.clearcoat, material.transmission});
  for (const MapField& field : map_fields) {
    const TextureMap& map = material.*field.member;
    if (map.texture) {
      add({static_cast<float>(map.texture.index()), map.offset.x, map.offset.y, map.scale.x,
           map.scale.y});
    }
  }
  return hash;
}

Material whitened(Material material) {
  material.name.clear();
  material.base_color = {1, 1, 1};
  return material;
}

/// Groups do not count, since one material ignores them.
bool draw_alike(const Geometry& a, const Geometry& b) {
  using std::ranges::equal;
  return a.topology() == b.topology() && equal(a.positions(), b.positions()) &&
         equal(a.indices(), b.indices()) && equal(a.normals(), b.normals()) &&
         equal(a.tangents(), b.tangents()) && equal(a.uvs(), b.uvs()) &&
         equal(a.second_uvs(), b.second_uvs()) && equal(a.colors(), b.colors());
}

auto attributes_of(const Geometry& geometry) {
  return std::tuple(geometry.topology(), geometry.is_indexed(), geometry.normals().empty(),
                    geometry.tangents().empty(), geometry.uvs().empty(),
                    geometry.second_uvs().empty(), geometry.colors().empty());
}

/// What the meshes of one batch agree in.
struct BatchKey {
  Entity parent;
  bool is_visible;
  Layers layers;
  int render_order;
  MeshRenderer renderer;
  MaterialId material;
  decltype(attributes_of(std::declval<Geometry>())) attributes;

  auto operator<=>(const BatchKey&) const = default;
};

class Optimizer {
 public:
  Optimizer(Scene& scene, Assets& assets)
      : scene_(scene), data_(SceneData::of(scene)), assets_(assets), is_kept_(data_.nodes.size()) {}

  OptimizeReport run(const OptimizeOptions& options) {
    mark_kept(options.keep);
    find_owners();
    const std::vector<MeshId> meshes = scene_.meshes();
    std::map<BatchKey, std::size_t> numbers;
    std::vector<std::vector<MeshId>> sets;
    for (const MeshId mesh : meshes) {
      if (!is_mergeable(mesh.index())) continue;
      const auto [entry, is_new] = numbers.emplace(likeness_of(mesh), sets.size());
      if (is_new) sets.emplace_back();
      sets[entry->second].push_back(mesh);
    }
    for (const std::vector<MeshId>& set : sets) {
      for (const auto& [cell, neighbours] : split_by_place(set)) {
        if (neighbours.size() > 1) merge(neighbours);
      }
    }
    prune();
    report_.meshes_before = meshes.size();
    report_.meshes_after = meshes.size() - report_.merged_meshes + report_.batches;
    report_.geometries = drawn_geometries_.size();
    return report_;
  }

 private:
  void mark_kept(std::span<const Entity> keep) {
    for (const Entity root : keep) {
      data_.hierarchy.walk(data_.index_of(root, "optimize_scene"), [&](std::uint32_t node) {
        is_kept_[node] = true;
        return true;
      });
    }
    const auto keep_each = [&](std::span<const Entity> entities) {
      for (const Entity entity : entities) {
        if (scene_.contains(entity)) is_kept_[entity.index()] = true;
      }
    };
    keep_each(data_.light_targets.components());
    for (const Skeletal& skeletal : data_.skeletals.components()) keep_each(skeletal.joints);
    for (const Animator& animator : data_.animators.components()) {
      for (const RobotJoint& joint : ModelData::of(animator.model()).joints) {
        const Entity link = animator.nodes()[joint.node];
        if (scene_.contains(link)) is_kept_[link.index()] = true;
      }
      keep_each(animator.animated_nodes());
    }
  }

  void find_owners() {
    for (const std::uint32_t node : data_.own_assets.owners()) {
      for (const GeometryId id : data_.own_assets.find(node)->geometries) {
        owners_[id] = data_.entity_at(node);
      }
    }
  }

  [[nodiscard]] bool is_bare_leaf(std::uint32_t node) const {
    return !is_kept_[node] && !data_.hierarchy.has_children(node) && !data_.is_level(node) &&
           !data_.has_more_than_meshes(node);
  }

  [[nodiscard]] bool is_mergeable(std::uint32_t mesh) const {
    if (!is_bare_leaf(data_.meshes[mesh].node.index()) || !data_.is_plain(mesh) ||
        data_.material_lists.find(mesh) != nullptr) {
      return false;
    }
    const Geometry& geometry = data_.geometry_of(mesh, data_.meshes[mesh].geometry, assets_);
    return geometry.morph_target_count() == 0 && !geometry.is_skinned() && !geometry.draw_range();
  }

  BatchKey likeness_of(MeshId id) {
    const Mesh& mesh = scene_.mesh(id);
    const Material white = whitened(data_.material_of(id.index(), mesh.material, assets_));
    const auto hash = [&] { return hash_of(white); };
    const auto equals = [&](MaterialId other) {
      return whitened(assets_.materials.get(other)) == white;
    };
    return {scene_.parent(mesh.node),
            scene_.is_visible(mesh.node),
            scene_.layers(mesh.node),
            scene_.render_order(mesh.node),
            scene_.mesh_renderer(id),
            materials_.find(mesh.material, hash, equals),
            attributes_of(assets_.geometries.get(mesh.geometry))};
  }

  /// `release` removes one model's geometries, so no other may be left drawing with them.
  GeometryId shared_geometry(GeometryId id) {
    const GeometryId equal = first_equal(id);
    drawn_geometries_.insert(equal);
    return shared_.try_emplace({owners_[id], equal}, id).first->second;
  }

  GeometryId first_equal(GeometryId id) {
    const Geometry& geometry = assets_.geometries.get(id);
    return geometries_.find(
        id, [&] { return hash_of(geometry); },
        [&](GeometryId other) { return draw_alike(geometry, assets_.geometries.get(other)); });
  }

  /// Instance matrices are floats, so a batch may be only so many times wider than its smallest
  /// mesh.
  [[nodiscard]] std::map<std::array<double, 3>, std::vector<MeshId>> split_by_place(
      std::span<const MeshId> set) const {
    constexpr double widest = 32768;  // Rounding is then a thousandth of that mesh.
    double cell = std::numeric_limits<float>::max();
    for (const MeshId id : set) {
      const Mesh& mesh = scene_.mesh(id);
      const double size = glm::length(assets_.geometries.get(mesh.geometry).bounds().size() *
                                      DVec3(scene_.transform(mesh.node).scale));
      if (size > 0) cell = std::min(cell, widest * size);
    }
    const DVec3 origin = scene_.transform(scene_.mesh(set[0]).node).translation;
    std::map<std::array<double, 3>, std::vector<MeshId>> cells;
    for (const MeshId id : set) {
      const DVec3 place =
          glm::round((scene_.transform(scene_.mesh(id).node).translation - origin) / cell);
      cells[{place.x, place.y, place.z}].push_back(id);
    }
    return cells;
  }

  void merge(std::span<const MeshId> set) {
    const Mesh first = scene_.mesh(set[0]);
    // Instance matrices are floats, so the batch's node carries what the places have in common.
    const DVec3 origin = scene_.transform(first.node).translation;
    BatchedMesh batch;
    for (const MeshId id : set) {
      const Mesh& mesh = scene_.mesh(id);
      Transform transform = scene_.transform(mesh.node);
      transform.translation -= origin;
      const std::uint32_t instance = batch.add_instance(shared_geometry(mesh.geometry));
      batch.set_matrix(instance, transform);
      batch.set_color(instance, assets_.materials.get(mesh.material).base_color);
      emptied_.insert(mesh.node);
    }

    const Entity node = scene_.create("batch", {origin}, scene_.parent(first.node));
    scene_.set_visible(node, scene_.is_visible(first.node));
    scene_.set_layers(node, scene_.layers(first.node));
    scene_.set_render_order(node, scene_.render_order(first.node));
    const MeshRenderer renderer = scene_.mesh_renderer(set[0]);
    const MaterialId white = assets_.materials.add(whitened(assets_.materials.get(first.material)));
    SceneData::of(scene_).adopt(node, &OwnAssets::materials, white);
    // Removed last, the first mesh leaves the batch its index, and so its rank in ties of depth.
    for (std::size_t i = set.size(); i-- > 0;) scene_.remove_mesh(set[i]);
    scene_.set_mesh_renderer(scene_.add_batch(white, node, std::move(batch)), renderer);
    report_.merged_meshes += set.size();
    ++report_.batches;
  }

  void prune() {
    for (const Entity node : emptied_) {
      if (!scene_.meshes(node).empty()) continue;
      scene_.destroy(node);
      ++report_.pruned_nodes;
    }
  }

  Scene& scene_;
  const SceneData& data_;
  Assets& assets_;
  std::vector<bool> is_kept_;
  Representatives<MaterialId> materials_;
  Representatives<GeometryId> geometries_;
  std::map<GeometryId, Entity> owners_;  ///< Empty for those that the user added.
  std::map<std::pair<Entity, GeometryId>, GeometryId> shared_;  ///< By owner and first equal.
  std::set<GeometryId> drawn_geometries_;
  std::set<Entity> emptied_;
  OptimizeReport report_;
};

}  // namespace

OptimizeReport optimize_scene(Scene& scene, Assets& assets, const OptimizeOptions& options) {
  if (SceneData::of(scene).queue.is_holding()) fail("optimize_scene: it cannot run during a stage");
  return Optimizer(scene, assets).run(options);
}

}  // namespace spinney
