// The part of `Stage` that keeps nodes.

#include "stage.hpp"

namespace spinney::python {
namespace {

/// From a world with +z up to one with +y up. Its matrix is exact.
Quat y_up_from_z_up() { return {1, -1, 0, 0}; }

std::vector<Affine> instance_matrices(const py::handle& array) {
  const ArrayView<const Rows> view(array);
  std::vector<Affine> matrices;
  matrices.reserve(view.values().size());
  for (const Rows& rows : view.values()) matrices.emplace_back(to_affine(rows));
  return matrices;
}

/// Undoes a change to a scene when it goes.
class Undo {
 public:
  explicit Undo(std::function<void()> undo) : undo_(std::move(undo)) {}
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;
  ~Undo() { undo_(); }

 private:
  std::function<void()> undo_;
};

}  // namespace

Stage::Stage(bool has_z_up) : space_(scene_.create("scene")) {
  if (!has_z_up) return;
  scene_.set_rotation(space_, y_up_from_z_up());
  space_from_world_ = scene_.world_matrix(space_);
  world_from_space_ = DAffine(glm::transpose(glm::dmat3(space_from_world_)));
}

void Stage::check(Entity node) const {
  if (!scene_.contains(node)) throw Error("the node has been removed, or is another scene's");
}

std::vector<Entity> Stage::all_under(Entity node) const {
  std::vector<Entity> nodes = {node};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::ranges::copy(scene_.children(nodes[i]), std::back_inserter(nodes));
  }
  return nodes;
}

Entity Stage::add_group(const std::string& name, std::optional<Entity> parent,
                        std::optional<std::uint32_t> label) {
  const std::scoped_lock turn(lock_);
  check(parent.value_or(space_));
  const Entity carrier = scene_.create({}, {}, parent.value_or(space_));
  const Entity node = scene_.create(name, {}, carrier);
  carriers_[node] = carrier;
  scene_.set_label(node, label);
  static_cast<void>(
      scene_.id(node));  // So that ids follow the order of adding, whatever is drawn when.
  return node;
}

void Stage::take_off_material(OwnAssets& own) {
  if (own.material) assets_.materials.remove(std::exchange(own.material, {}));
  for (const TextureId texture : std::exchange(own.textures, {})) assets_.textures.remove(texture);
}

void Stage::wear(MeshId mesh, const LooseMaterial& material) {
  OwnAssets& own = own_assets_[mesh];
  take_off_material(own);
  Material stored = material.material;
  for (const auto& [map, texture] : material.maps) {
    (stored.*map).texture = own.textures.emplace_back(assets_.textures.add(texture));
  }
  Mesh changed = scene_.mesh(mesh);
  changed.material = own.material = assets_.materials.add(std::move(stored));
  scene_.set_mesh(mesh, changed);
  if (scene_.is_multi_material(mesh)) scene_.set_materials(mesh, {});
}

void Stage::attach_mesh(Entity node, const Geometry& geometry, const LooseMaterial& material,
                        const py::handle& matrices, const py::handle& colors) {
  std::optional<Instances> instances;
  if (!matrices.is_none()) instances.emplace(instance_matrices(matrices));
  if (instances && !colors.is_none()) {
    instances->set_colors(0, ArrayView<const Color>(colors).exactly(instances->count()));
  }
  const std::scoped_lock turn(lock_);
  check(node);
  const Mesh mesh = {assets_.geometries.add(geometry), {}, node};
  const MeshId id =
      instances ? scene_.add_mesh(mesh, std::move(*instances)) : scene_.add_mesh(mesh);
  own_assets_[id].geometry = mesh.geometry;
  scene_.set_mesh_renderer(id, {.cast_shadow = true, .receive_shadow = true});
  wear(id, material);
}

Transform Stage::upright(bool is_upright) const {
  return is_upright ? Transform{.rotation = glm::conjugate(scene_.transform(space_).rotation)}
                    : Transform();
}

Entity Stage::attach_model(Entity node, const Model& model, bool is_upright, bool normalizes,
                           bool lights, bool lines, std::optional<float> point_size) {
  const std::scoped_lock turn(lock_);
  check(node);
  const Entity root =
      instantiate(scene_, assets_, model,
                  {.lights = lights, .shadows = true, .point_size = point_size, .lines = lines})
          .root;
  scene_.set_transform(root, upright(is_upright));
  try {
    if (normalizes) normalize_model(scene_, assets_, root);
  } catch (const Error&) {
    release(scene_, assets_, root);
    throw;
  }
  scene_.set_parent(root, node);
  return root;
}

Entity Stage::attach_effect(Entity node, const EffectModel& effect, std::uint32_t seed) {
  const std::scoped_lock turn(lock_);
  check(node);
  const Entity root = scene_.create({}, upright(true), node);
  scene_.set_effect(root, Effect(effect, seed)).pause();
  return root;
}

WorldInstance Stage::attach_world(Entity node, Field field, const Setting& setting) {
  const std::scoped_lock turn(lock_);
  check(node);
  WorldInstance instance = instantiate(scene_, std::move(field), setting);
  scene_.set_transform(instance.root, upright(true));
  scene_.set_parent(instance.root, node);
  return instance;
}

void Stage::attach_light(Entity node, const Light& light, const Triple& position,
                         const Triple& direction) {
  const std::scoped_lock turn(lock_);
  check(node);
  scene_.set_light(node, light);
  // A rectangle's height stands upright, whichever axis the user has up.
  const Quat to_y_up =
      light.type == LightType::rectangle ? scene_.transform(space_).rotation : Quat(1, 0, 0, 0);
  const Quat aimed = look_at(DVec3(0), glm::dquat(to_y_up) * to_vector(direction)).rotation;
  scene_.set_transform(node, {to_vector(position), glm::conjugate(to_y_up) * aimed});
}

void Stage::remove(Entity node) {
  const std::scoped_lock turn(lock_);
  check(node);
  const auto carrier = carriers_.find(node);
  if (carrier == carriers_.end()) {
    throw Error("only a node that was added can be removed; hide a part of one instead");
  }
  const Entity top = carrier->second;
  for (const Entity part : all_under(node)) {
    carriers_.erase(part);
    for (const MeshId mesh : scene_.meshes(part)) {
      auto own = own_assets_.extract(mesh);
      if (!own) continue;
      take_off_material(own.mapped());
      if (own.mapped().geometry) assets_.geometries.remove(own.mapped().geometry);
    }
  }
  release(scene_, assets_, top);
}

void Stage::set_matrix(Entity node, const DAffine& matrix) {
  const Decomposition parts = decompose(matrix);
  const auto carrier = carriers_.find(node);
  if (carrier == carriers_.end() && parts.inner) {
    throw Error("a part of a model cannot take a matrix with shear");
  }
  scene_.set_transform(node, parts.inner.value_or(parts.outer));
  if (carrier != carriers_.end()) {
    scene_.set_transform(carrier->second, parts.inner ? parts.outer : Transform());
  }
}

void Stage::set_matrices(const std::vector<Entity>& nodes, const py::handle& matrices) {
  const ArrayView<const Rows> view(matrices);
  const std::span<const Rows> all = view.exactly(nodes.size());
  const std::scoped_lock turn(lock_);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    check(nodes[i]);
    static_cast<void>(to_affine(all[i]));
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) set_matrix(nodes[i], to_affine(all[i]));
}

Rows Stage::matrix(Entity node) {
  const std::scoped_lock turn(lock_);
  check(node);
  const DAffine own = to_matrix(scene_.transform(node));
  const auto carrier = carriers_.find(node);
  return to_rows(carrier == carriers_.end()
                     ? own
                     : product(to_matrix(scene_.transform(carrier->second)), own));
}

Rows Stage::world_matrix(Entity node) {
  const std::scoped_lock turn(lock_);
  check(node);
  return to_rows(product(world_from_space_, scene_.world_matrix(node)));
}

std::optional<Entity> Stage::parent(Entity node) {
  const std::scoped_lock turn(lock_);
  check(node);
  const Entity above = scene_.parent(carriers_.contains(node) ? carriers_[node] : node);
  return above == space_ ? std::nullopt : std::optional(above);
}

std::vector<Entity> Stage::children(std::optional<Entity> node) {
  const std::scoped_lock turn(lock_);
  check(node.value_or(space_));
  std::vector<Entity> all = scene_.children(node.value_or(space_));
  for (Entity& child : all) {
    const std::vector<Entity> below = scene_.children(child);
    if (!below.empty() && carriers_.contains(below[0])) child = below[0];
  }
  return all;
}

MeshId Stage::own_mesh(Entity node) const {
  check(node);
  const std::vector<MeshId> meshes = scene_.meshes(node);
  if (!carriers_.contains(node) || meshes.empty()) throw Error("the node was not made from arrays");
  return meshes[0];
}

void Stage::set_geometry(Entity node, const Geometry& geometry) {
  const std::scoped_lock turn(lock_);
  const MeshId id = own_mesh(node);
  Mesh mesh = scene_.mesh(id);
  assets_.geometries.remove(mesh.geometry);
  mesh.geometry = own_assets_[id].geometry = assets_.geometries.add(geometry);
  scene_.set_mesh(id, mesh);
}

void Stage::set_material(Entity node, const LooseMaterial& material) {
  const std::scoped_lock turn(lock_);
  check(node);
  for (const Entity part : all_under(node)) {
    for (const MeshId mesh : scene_.meshes(part)) wear(mesh, material);
  }
}

void Stage::set_instances(Entity node, const py::handle& matrices) {
  const std::vector<Affine> all = instance_matrices(matrices);
  const std::scoped_lock turn(lock_);
  Instances* instances = scene_.instances(own_mesh(node));
  if (instances == nullptr || instances->count() != all.size()) {
    throw Error("the node has another number of instances");
  }
  instances->set_matrices(0, all);
}

std::vector<std::uint32_t> Stage::instance_ids(Entity node) {
  const std::scoped_lock turn(lock_);
  check(node);
  std::vector<std::uint32_t> ids;
  for (const IdRange& range : id_ranges(scene_, IdsOf::objects)) {
    if (range.node != node || !range.is_instanced) continue;
    for (std::uint32_t i = range.first_instance; i < range.count; ++i) {
      ids.push_back(range.first_id + i);
    }
  }
  return ids;
}

std::pair<Triple, Triple> Stage::bounds(std::optional<Entity> node) {
  const std::scoped_lock turn(lock_);
  check(node.value_or(space_));
  scene_.update();
  const Box box = spinney::bounds(scene_, assets_, node.value_or(Entity()));
  if (box.empty()) return {to_triple(DVec3(NAN)), to_triple(DVec3(NAN))};
  const DVec3 first = world_from_space_ * glm::dvec4(box.min, 1);
  const DVec3 second = world_from_space_ * glm::dvec4(box.max, 1);
  return std::pair(to_triple(glm::min(first, second)), to_triple(glm::max(first, second)));
}

std::vector<PlacedCamera> Stage::cameras(Entity node,
                                         const std::optional<std::array<int, 2>>& sides) {
  const std::scoped_lock turn(lock_);
  check(node);
  std::vector<PlacedCamera> all;
  for (const Entity part : all_under(node)) {
    const Camera* camera = scene_.camera(part);
    if (camera == nullptr) continue;
    const Size size = sides ? to_size(*sides) : picture_size_for(*camera);
    const Viewpoint viewpoint = viewpoint_of(scene_, assets_, {.size = size, .camera = part});
    all.push_back(PlacedCamera::of(viewpoint, size, world_from_space_));
  }
  return all;
}

// A file that cannot say which way is up gets the user's own coordinates.
std::vector<std::string> Stage::save(const std::string& path, bool states_up) {
  const auto write = [&](Progress&) {
    const Undo undo(
        [this, before = scene_.transform(space_)] { scene_.set_transform(space_, before); });
    if (!states_up) scene_.set_transform(space_, {});
    scene_.update();
    return save_scene(path, scene_, assets_);
  };
  return result_of_released(write, &lock_);
}

// Of all that can change the shape of what is under a node.
std::size_t Stage::shape_hash(Entity node) {
  const std::scoped_lock turn(lock_);
  check(node);
  std::size_t hash = 0;
  const auto add = [&](const auto& values) {
    const std::span bytes = std::as_bytes(std::span(values));
    hash = hash * 31 + std::hash<std::string_view>()(
                           {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  for (const Entity part : all_under(node)) {
    if (part != node) add(to_rows(to_matrix(scene_.transform(part))));
    add(std::array{scene_.is_visible(part), scene_.object_of(part) == node});
    for (const MeshId mesh : scene_.meshes(part)) {
      const std::span<const Vec3> positions =
          assets_.geometries.get(scene_.mesh(mesh).geometry).positions();
      add(own_assets_.contains(mesh)
              ? positions
              : positions.first(std::min<std::size_t>(positions.size(), 64)));
      add(scene_.morph_weights(mesh));
    }
  }
  return hash;
}

// In its own space times `scale`, and without the other objects that are under it.
void Stage::save_shape(Entity node, const std::string& path, const Triple& scale) {
  const auto write = [&](Progress&) {
    check(node);
    std::vector<Entity> others = all_under(node);
    std::erase_if(others, [&](Entity part) {
      return part == node || !scene_.is_visible(part) || scene_.object_of(part) != part;
    });
    const Entity parent = scene_.parent(node);
    const Undo undo([&, siblings = scene_.children(parent), transform = scene_.transform(node)] {
      for (const Entity sibling : siblings) {  // So that they are in their old order.
        scene_.set_parent(sibling, {});
        scene_.set_parent(sibling, parent);
      }
      scene_.set_transform(node, transform);
      for (const Entity other : others) scene_.set_visible(other, true);
    });
    for (const Entity other : others) scene_.set_visible(other, false);
    scene_.set_parent(node, {});
    scene_.set_transform(node, {.scale = to_vector(scale)});
    scene_.update();
    save_scene(path, scene_, assets_, node);
  };
  run_released(write, &lock_);
}

}  // namespace spinney::python
