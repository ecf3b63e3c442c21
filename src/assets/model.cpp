#include "spinney/assets/model.hpp"

#include <algorithm>

#include "assets/model_data.hpp"
#include "core/affine.hpp"

namespace spinney {

Model ModelData::seal(ModelData data) {
  Model model;
  model.data_ = std::make_shared<const ModelData>(std::move(data));
  return model;
}

void ModelData::Part::for_each_run(const CookedGeometry& cooked,
                                   FunctionRef<void(OptionalIndex, PrimitiveRange)> visit) const {
  const auto visit_unless_empty = [&](OptionalIndex worn, PrimitiveRange range) {
    if (range.first < range.end) visit(worn, range);
  };
  if (group_surfaces.empty()) visit_unless_empty(surface, cooked.drawn_primitives);
  for (const GeometryGroup& group : cooked.groups) {
    if (group.material < group_surfaces.size()) {
      visit_unless_empty(group_surfaces[group.material], cooked.primitives_in(group));
    }
  }
}

std::size_t ModelData::add_node(const std::string& node_name, const DAffine& matrix,
                                OptionalIndex parent) {
  const Decomposition parts = decompose(matrix);
  check_transform(parts.outer);
  nodes.push_back({node_name, parts.outer, parent});
  if (parts.inner) {
    check_transform(*parts.inner);
    nodes.push_back({nodes.back().name, *parts.inner, nodes.size() - 1});
  }
  return nodes.size() - 1;
}

std::vector<DAffine> ModelData::world_matrices() const {
  std::vector<DAffine> world;
  world.reserve(nodes.size());
  for (const Node& node : nodes) {
    world.push_back(
        compose(node.parent ? world[*node.parent] : DAffine(1), to_matrix(node.transform)));
  }
  return world;
}

std::vector<ModelMesh> Model::meshes() const {
  const std::vector<DAffine> world = data_->world_matrices();
  std::vector<bool> is_shown(world.size(), true);
  std::vector<ModelMesh> all;
  for (std::size_t i = 0; i < world.size(); ++i) {
    const ModelData::Node& node = data_->nodes[i];
    if (node.parent) is_shown[i] = is_shown[*node.parent];
    const std::span levels =
        node.parent ? data_->nodes[*node.parent].levels : std::span<const ModelData::Level>();
    const auto level = std::ranges::find(levels, i, &ModelData::Level::node);
    if (level != levels.end() ? level != levels.begin() : !node.is_visible) is_shown[i] = false;
    const bool is_drawn = is_shown[i] && (node.flags.layers & 1) != 0;
    for (const ModelData::Part& part :
         node.mesh ? data_->meshes[*node.mesh] : std::span<const ModelData::Part>()) {
      all.push_back(
          {node.name, data_->geometries[part.geometry], world[i], node.instances, is_drawn});
    }
    if (!node.batch) continue;
    const ModelData::Batch& batch = data_->batches[*node.batch];
    for (const ModelData::Batch::Slot& slot : batch.slots) {
      if (!slot.geometry) continue;
      all.push_back({node.name,
                     data_->geometries[*slot.geometry],
                     compose(world[i], DAffine(slot.matrix)),
                     {},
                     is_drawn && slot.is_visible});
    }
  }
  return all;
}

std::size_t Model::material_count() const { return data_->surfaces.size(); }
std::size_t Model::texture_count() const { return data_->textures.size(); }

std::size_t Model::light_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      data_->nodes, [](const ModelData::Node& node) { return node.light.has_value(); }));
}

std::span<const NamedCamera> Model::cameras() const { return data_->cameras; }
std::span<const Clip> Model::clips() const { return data_->clips; }
std::span<const std::string> Model::scenes() const { return data_->scenes; }
std::span<const std::string> Model::variants() const { return data_->variants; }
std::span<const std::filesystem::path> Model::side_files() const { return data_->side_files.paths; }
std::span<const std::string> Model::side_file_names() const { return data_->side_files.names; }
std::string_view Model::copyright() const { return data_->annotations.copyright; }
float Model::exposure() const { return data_->exposure; }
std::span<const std::string> Model::warnings() const { return data_->warning_lines; }
bool Model::states_up() const { return !data_->lacks_units && !data_->lacks_up; }
bool Model::is_from_cache() const { return data_->is_from_cache; }

}  // namespace spinney
