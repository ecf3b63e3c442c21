// The part of `Scene` that keeps fields.

#include "core/affine.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

const Field* Scene::field(Entity entity) const {
  return held_or_null(data_->fields, data_->index_of(entity, "Scene::field"));
}

Field* Scene::field(Entity entity) {
  return const_cast<Field*>(std::as_const(*this).field(entity));
}

void Scene::set_field(Entity entity, Field field) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_field");
  data_->fields.set(node, std::make_unique<Field>(std::move(field)));
}

void SceneData::for_each_drawn_field(Layers layers, std::span<const Entity> roots,
                                     FunctionRef<void(std::uint32_t, const Field&)> visit) const {
  for (std::size_t i = 0; i < fields.owners().size(); ++i) {
    const std::uint32_t node = fields.owners()[i];
    if (draws_node(node, layers, roots) &&
        std::isnormal(glm::determinant(glm::dmat3(hierarchy.world_matrix(node))))) {
      visit(node, *fields.components()[i]);
    }
  }
}

void SceneData::advance_fields(Duration elapsed) {
  for (const std::unique_ptr<Field>& field : fields.components()) {
    field->set_time(field->time() + elapsed);
  }
}

void SceneData::update_fields(const DVec3& eye, bool wait) {
  for_each_drawn_field(all_layers, {}, [&](std::uint32_t node, const Field&) {
    (*fields.find(node))->update(inverse_transform_point(hierarchy.world_matrix(node), eye), wait);
  });
}

}  // namespace spinney
