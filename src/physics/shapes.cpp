#include "physics/shapes.hpp"

#include "assets/model_data.hpp"
#include "core/fail.hpp"
#include "physics/scene_faces.hpp"
#include "spinney/geometry/shapes.hpp"

namespace spinney::physics {
namespace {

std::vector<Face> faces_of_source(const BodySource& source, const Vec3& scale) {
  const DAffine scaling = to_matrix({.scale = scale});
  std::vector<Face> faces;
  const auto add = [&](const Geometry& geometry, const DAffine& matrix) {
    if (geometry.topology() != Topology::triangles) return;
    const CookedGeometry& cooked = CookedGeometry::of(geometry);
    add_faces(cooked, cooked.meshlets_of(cooked.drawn_primitives), matrix, faces);
  };
  if (const Model* model = std::get_if<Model>(&source)) {
    for (const ModelMesh& mesh : to_static(*model).meshes()) {
      add(mesh.geometry, compose(scaling, mesh.model_from_node));
    }
  } else if (const Geometry* geometry = std::get_if<Geometry>(&source)) {
    add(*geometry, scaling);
  } else {
    add(make_box(), scaling);
  }
  return faces;
}

}  // namespace

const void* address_of(const BodySource& source) {
  if (const Model* model = std::get_if<Model>(&source)) return &ModelData::of(*model);
  const Geometry* geometry = std::get_if<Geometry>(&source);
  return geometry != nullptr ? &CookedGeometry::of(*geometry) : nullptr;
}

Collider Shapes::get(const RigidBody& body, const Vec3& node_scale) {
  BodySource source = body.source;
  if (!body.model.empty()) {
    if (address_of(source) != nullptr) fail("it has both a model and a source, but takes only one");
    source = models_->get(body.model);
  }
  Vec3 scale = node_scale;
  if (address_of(source) == nullptr) {
    if (!glm::all(glm::greaterThan(body.size, Vec3(0))) || !(glm::length(body.size) < 1e9f)) {
      fail("size must be above 0 and finite along each axis");
    }
    scale *= body.size;
  }
  ColliderOptions options = {.moves = body.shape == BodyShape::concave_mesh &&
                                      body.kind == BodyKind::dynamic};
  std::optional<std::array<double, 3>> given_center;
  if (body.center_of_mass) {
    const DVec3 center = *body.center_of_mass * DVec3(node_scale);
    if (!is_finite(center)) fail("center_of_mass must be finite");
    options.center_of_mass = center;
    given_center = {center.x, center.y, center.z};
  }
  const Key key = {
      address_of(source), body.shape, options.moves, {scale.x, scale.y, scale.z}, given_center};
  if (const auto found = shapes_.find(key); found != shapes_.end()) return found->second.collider;

  const Form form = with_place(body.model.string(),
                               [&] { return form_of(faces_of_source(source, scale), body.shape); });
  // Bullet's own 4 cm would keep a small thing off the ground.
  options.margin = std::min(0.005 * glm::length(form.box.size()), 0.04);
  return shapes_.emplace(key, Entry{source, make_collider(form, options)}).first->second.collider;
}

void Shapes::drop_unused() {
  std::erase_if(shapes_,
                [](const auto& entry) { return entry.second.collider.shape.use_count() == 1; });
}

}  // namespace spinney::physics
