#include "scene/capture.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "assets/animated_properties.hpp"
#include "core/fail.hpp"
#include "scene/playback/mixer.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

/// Whether two meshes can be parts on one node, which has one of each of these.
bool are_alike(const ModelData::Node& first, const ModelData::Node& second) {
  const auto memory_of = [](const ModelData::Node& node) {
    return node.instances ? node.instances->matrices().data() : nullptr;
  };
  return first.flags == second.flags && first.morph_weights == second.morph_weights &&
         first.instances.has_value() == second.instances.has_value() &&
         memory_of(first) == memory_of(second);
}

template <class Id>
OptionalIndex number_in(const std::map<Id, std::size_t>& numbers, Id id) {
  const auto found = numbers.find(id);
  return found != numbers.end() ? OptionalIndex(found->second) : std::nullopt;
}

void hand_on_extras(std::span<const ModelData::Part> from, std::span<ModelData::Part> to) {
  for (std::size_t i = 0; from.size() == to.size() && i < to.size(); ++i) {
    to[i].extras = from[i].extras;
  }
}

class Capture {
 public:
  Capture(const Scene& scene, const Assets& assets)
      : scene_(scene), data_(SceneData::of(scene)), assets_(assets) {}

  ModelData run(Entity root) {
    model_.has_shadow_flags = true;
    if (!root) model_.fog = scene_.fog();
    add_nodes(root);
    for (const auto& [entity, node] : entities_) {
      add_meshes(entity, node);
      add_camera_and_light(entity, node);
      add_levels(entity, node);
    }
    for (const auto& [entity, node] : entities_) {
      if (const Animator* animator = data_.animators.find(entity.index())) {
        add_source(entity, *animator);
        add_joints(entity, *animator);
      }
    }
    return std::move(model_);
  }

 private:
  void add_nodes(Entity root) {
    std::vector<std::pair<Entity, OptionalIndex>> stack;
    if (root) {
      const Entity above = scene_.parent(root);
      stack.emplace_back(root,
                         above ? OptionalIndex(model_.add_node({}, scene_.world_matrix(above), {}))
                               : std::nullopt);
    }
    for (auto index = static_cast<std::uint32_t>(data_.entity_generations.size());
         !root && index-- > 0;) {
      const Entity entity = data_.entity_at(index);
      if (entity && !scene_.parent(entity)) stack.emplace_back(entity, std::nullopt);
    }
    numbers_.resize(data_.entity_generations.size());
    while (!stack.empty()) {
      const auto [entity, parent] = stack.back();
      stack.pop_back();
      const std::size_t node = model_.nodes.size();
      numbers_[entity.index()] = node;
      entities_.emplace_back(entity, node);
      model_.nodes.push_back(
          {.name = std::string(scene_.name(entity)),
           .transform = scene_.transform(entity),
           .parent = parent,
           .flags = {scene_.layers(entity), scene_.render_order(entity)},
           .is_visible = scene_.is_visible(entity) || data_.is_level(entity.index())});
      const std::vector<Entity> children = scene_.children(entity);
      for (std::size_t i = children.size(); i-- > 0;) stack.emplace_back(children[i], node);
    }
  }

  [[nodiscard]] OptionalIndex number_of(Entity entity) const {
    return scene_.contains(entity) ? numbers_[entity.index()] : std::nullopt;
  }

  std::size_t number_of(MeshId mesh, GeometryId id) {
    const auto [entry, is_new] = geometries_.emplace(id, model_.geometries.size());
    if (is_new) model_.geometries.push_back(data_.geometry_of(mesh.index(), id, assets_));
    return entry->second;
  }

  std::size_t number_of(MeshId mesh, MaterialId id) {
    const auto [entry, is_new] = surfaces_.emplace(id, model_.surfaces.size());
    if (!is_new) return entry->second;
    ModelData::Surface surface = {data_.material_of(mesh.index(), id, assets_)};
    for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
      const TextureId texture =
          std::exchange((surface.material.*map_fields[slot].member).texture, {});
      if (!texture) continue;
      const auto [number, is_first_use] = textures_.emplace(texture, model_.textures.size());
      if (is_first_use) model_.textures.push_back(assets_.textures.get(texture));
      surface.textures[slot] = number->second;
    }
    model_.surfaces.push_back(std::move(surface));
    return entry->second;
  }

  /// The first mesh and those like it go on the node itself, and the others on children.
  void add_meshes(Entity entity, std::size_t node) {
    const std::vector<MeshId> meshes = scene_.meshes(entity);
    const OptionalIndex skin = meshes.empty() ? std::nullopt : add_skin(entity);
    for (const MeshId id : meshes) {
      const ModelData::Node& own = model_.nodes[node];
      const MeshRenderer& renderer = scene_.mesh_renderer(id);
      ModelData::Node holder = {
          .name = own.name,
          .parent = node,
          .skin = skin,
          .flags = {own.flags.layers, own.flags.render_order, renderer.frustum_culled,
                    renderer.cast_shadow, renderer.receive_shadow}};
      if (const BatchedMesh* batch = scene_.batch(id)) {
        holder.batch = add_batch(id, *batch);
      } else if (const ModelData::Part part = part_of(id, holder);
                 own.mesh && are_alike(own, holder)) {
        model_.meshes[*own.mesh].push_back(part);
        continue;
      } else {
        holder.mesh = model_.meshes.size();
        model_.meshes.push_back({part});
      }
      if (id != meshes[0]) {
        model_.nodes.push_back(std::move(holder));
        continue;
      }
      holder.transform = own.transform;
      holder.parent = own.parent;
      holder.is_visible = own.is_visible;
      model_.nodes[node] = std::move(holder);
    }
  }

  /// Gives `holder` the mesh's instances and weights.
  ModelData::Part part_of(MeshId id, ModelData::Node& holder) {
    ModelData::Part part = {number_of(id, scene_.mesh(id).geometry)};
    for (const MaterialId entry : scene_.materials(id)) {
      part.group_surfaces.emplace_back(number_of(id, entry));
    }
    if (part.group_surfaces.empty()) part.surface = number_of(id, scene_.mesh(id).material);
    if (const Instances* instances = scene_.instances(id)) holder.instances = *instances;
    const std::span weights = scene_.morph_weights(id);
    holder.morph_weights.assign(weights.begin(), weights.end());
    if (weights.empty()) {
      holder.morph_weights.resize(model_.geometries[part.geometry].morph_target_count());
    }
    return part;
  }

  std::size_t add_batch(MeshId id, const BatchedMesh& batch) {
    ModelData::Batch stored = {.surface = number_of(id, scene_.mesh(id).material),
                               .max_instances = batch.limits().instances,
                               .max_vertices = batch.limits().vertices,
                               .max_indices = batch.limits().indices,
                               .culls_each_instance = batch.per_object_frustum_culled};
    for (const GeometryRange& range : batch.geometry_ranges()) {
      stored.ranges.push_back(
          {number_of(id, range.geometry), range.vertices.reserved, range.indices.reserved});
    }
    stored.slots.resize(batch.count());
    for (std::size_t i = 0; i < batch.count(); ++i) {
      if (batch.contains(i)) {
        stored.slots[i] = {number_of(id, batch.geometry(i)), batch.is_visible(i), batch.matrix(i),
                           batch.color(i)};
      }
    }
    model_.batches.push_back(std::move(stored));
    return model_.batches.size() - 1;
  }

  OptionalIndex add_skin(Entity entity) {
    const Skeletal* skeletal = scene_.skeletal(entity);
    if (skeletal == nullptr) return std::nullopt;
    ModelData::Skin skin = {.inverse_binds = skeletal->inverse_binds};
    for (const Entity joint : skeletal->joints) {
      const OptionalIndex node = number_of(joint);
      if (!node) {
        fail("joint {} of node \"{}\" is not among what is saved", skin.joints.size(),
             scene_.name(entity));
      }
      skin.joints.push_back(*node);
    }
    model_.skins.push_back(std::move(skin));
    return model_.skins.size() - 1;
  }

  void add_camera_and_light(Entity entity, std::size_t node) {
    if (const Camera* camera = scene_.camera(entity)) {
      model_.nodes[node].camera = model_.cameras.size();
      model_.cameras.push_back({model_.nodes[node].name, *camera});
    }
    const Light* light = scene_.light(entity);
    if (light == nullptr) return;
    model_.nodes[node].light = model_.lights.size();
    model_.lights.push_back({model_.nodes[node].name, *light});
    const Entity target = scene_.light_target(entity);
    if (!target || (light->type != LightType::directional && light->type != LightType::spot)) {
      return;
    }
    model_.nodes[node].light_target = number_of(target).value_or(model_.nodes.size());
    if (!number_of(target)) {
      model_.nodes.push_back({std::string(scene_.name(target)), {scene_.world_matrix(target)[3]}});
    }
  }

  void add_levels(Entity entity, std::size_t node) {
    const Lod* lod = scene_.lod(entity);
    if (lod == nullptr) return;
    model_.nodes[node].updates_levels = lod->auto_update;
    for (const LodLevel& level : lod->levels()) {
      model_.nodes[node].levels.push_back(
          {number_of(level.node).value_or(0), level.distance, level.hysteresis});
    }
  }

  /// What the object of a model's channel has become here. A light may be on several nodes.
  [[nodiscard]] std::vector<OptionalIndex> numbers_of(const PointerChannel& channel,
                                                      const ModelParts& parts) const {
    const std::size_t index = channel.index;
    if (channel.target == PointerTarget::node) return {number_of(parts.nodes[index])};
    if (channel.target == PointerTarget::material) {
      return {number_in(surfaces_, parts.material_ids[index])};
    }
    const bool is_light = channel.target == PointerTarget::light;
    std::vector<OptionalIndex> numbers;
    for (const Entity holder : (is_light ? parts.lights : parts.cameras)[index]) {
      if (const OptionalIndex node = number_of(holder)) {
        numbers.push_back(is_light ? model_.nodes[*node].light : model_.nodes[*node].camera);
      }
    }
    return numbers;
  }

  /// Without the channels of what is not saved.
  void add_clip(const Clip& given, const ModelParts& parts) {
    Clip clip{given.name, given.length};
    for (const Channel& channel : given.channels) {
      if (const OptionalIndex node = number_of(parts.nodes[channel.node])) {
        clip.channels.push_back({*node, channel.property, channel.keys});
      }
    }
    for (PointerChannel channel : given.pointers) {
      for (const OptionalIndex number : numbers_of(channel, parts)) {
        if (!number) continue;
        channel.index = *number;
        if (width_of(channel, model_)) clip.pointers.push_back(channel);
      }
    }
    model_.clips.push_back(std::move(clip));
  }

  /// Adds the clips of a model that is in the scene, and what its file said of the things in it.
  void add_source(Entity root, const Animator& animator) {
    const ModelData& source = ModelData::of(animator.model());
    std::ranges::copy(source.side_files.paths, std::back_inserter(model_.side_files.paths));
    std::ranges::copy(source.annotations.omissions,
                      std::back_inserter(model_.annotations.omissions));
    add_copyright(source.annotations.copyright);
    model_.annotations.uses_node_visibility |= source.annotations.uses_node_visibility;
    const auto hand_on = [&](Annotated kind, OptionalIndex from, OptionalIndex to) {
      if (from && to) model_.annotations.set(kind, *to, source.annotations.of(kind, *from));
    };
    for (const Annotated kind : {Annotated::asset, Annotated::file, Annotated::scene}) {
      if (model_.annotations.of(kind) == Annotation()) {
        hand_on(kind, 0, 0);
      } else if (const std::string& extras = source.annotations.of(kind).extras;
                 !extras.empty() && extras != model_.annotations.of(kind).extras) {
        model_.annotations.omissions.emplace_back(
            "the top-level extras of all models but the first");
      }
    }
    for (std::size_t i = 0; i < source.clips.size(); ++i) {
      hand_on(Annotated::clip, i, model_.clips.size() + i);
    }
    const playback::Rig& rig = animator.mixer().rig;
    for (const playback::BoundClip& bound : rig.clips()) add_clip(*bound.clip, rig.parts());
    scale_pointers(std::span(model_.clips).last(rig.clips().size()),
                   [&](const PointerChannel& channel) {
                     return std::pow(rig.length_scale(), power_of_scale(channel, model_));
                   });

    if (const OwnAssets* own = data_.own_assets.find(root.index())) {
      for (std::size_t i = 0; i < own->materials.size(); ++i) {
        hand_on(Annotated::surface, i, number_in(surfaces_, own->materials[i]));
      }
      for (std::size_t i = 0; i < own->textures.size(); ++i) {
        hand_on(Annotated::texture, i, number_in(textures_, own->textures[i]));
      }
    }
    for (std::size_t i = 0; i < source.nodes.size(); ++i) {
      const OptionalIndex node = number_of(animator.nodes()[i]);
      if (!node) continue;
      const ModelData::Node& from = source.nodes[i];
      const ModelData::Node& to = model_.nodes[*node];
      hand_on(Annotated::node, i, node);
      hand_on(Annotated::mesh, from.mesh, to.mesh);
      hand_on(Annotated::skin, from.skin, to.skin);
      if (from.mesh && to.mesh) hand_on_extras(source.meshes[*from.mesh], model_.meshes[*to.mesh]);
      if (!from.camera && !from.light) continue;
      for (const Entity child : scene_.children(animator.nodes()[i])) {
        const ModelData::Node& holder = model_.nodes[number_of(child).value_or(*node)];
        hand_on(Annotated::camera, from.camera, holder.camera);
        hand_on(Annotated::light, from.light, holder.light);
      }
    }
  }

  /// A joint goes with its link, and a mimic joint whose leader has gone moves on its own.
  void add_joints(Entity root, const Animator& animator) {
    const std::vector<double>* values = data_.joint_values.find(root.index());
    if (values == nullptr) return;
    const std::vector<RobotJoint>& joints = ModelData::of(animator.model()).joints;
    const std::size_t first = model_.joints.size();
    std::vector<OptionalIndex> numbers(joints.size());
    ++robot_count_;
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const OptionalIndex node = number_of(animator.nodes()[joints[i].node]);
      if (!node) continue;
      numbers[i] = model_.joints.size();
      RobotJoint& joint = model_.joints.emplace_back(joints[i]);
      joint.node = *node;
      joint.value = (*values)[i];
      while (!joint_names_.insert(joint.name).second) {
        joint.name += fmt::format("#{}", robot_count_);
      }
    }
    for (RobotJoint& joint : std::span(model_.joints).subspan(first)) {
      if (!joint.mimic) continue;
      const OptionalIndex leader = numbers[joint.mimic->leader];
      joint.mimic->leader = leader.value_or(0);
      if (!leader) joint.mimic.reset();
    }
  }

  void add_copyright(const std::string& credit) {
    std::string& all = model_.annotations.copyright;
    if (!credit.empty() && credits_.insert(credit).second) {
      all += all.empty() ? credit : "; " + credit;
    }
  }

  const Scene& scene_;
  const SceneData& data_;
  const Assets& assets_;
  ModelData model_;
  std::vector<std::pair<Entity, std::size_t>> entities_;
  std::vector<OptionalIndex> numbers_;  ///< By entity index.
  std::map<GeometryId, std::size_t> geometries_;
  std::map<MaterialId, std::size_t> surfaces_;
  std::map<TextureId, std::size_t> textures_;
  std::set<std::string> credits_;
  std::set<std::string> joint_names_;
  std::size_t robot_count_ = 0;
};

}  // namespace

ModelData capture(const Scene& scene, const Assets& assets, Entity root) {
  if (root) SceneData::of(scene).index_of(root, "save_scene");
  return Capture(scene, assets).run(root);
}

}  // namespace spinney
