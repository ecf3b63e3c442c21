#include "formats/urdf/read.hpp"

#include <tuple>

#include "assets/checks.hpp"
#include "core/affine.hpp"
#include "formats/common/source_material.hpp"
#include "formats/urdf/joints.hpp"
#include "formats/urdf/materials.hpp"
#include "formats/urdf/shapes.hpp"

namespace spinney::urdf {
namespace {

/// Puts each visual's shape under its link, in its material.
class VisualPlacer {
 public:
  VisualPlacer(const Document& document, std::span<const Placed> links, const ReadRequest& request,
               Budget& budget, ModelData& model)
      : document_(document),
        budget_(budget),
        model_(model),
        surfaces_(add_materials(document, links, request, model)),
        shapes_(document, request, budget, model) {}

  void add(Xml visual, std::size_t link) {
    const Xml geometry = document_.child_of(visual, "geometry");
    const Xml element =
        geometry.find_child([](Xml child) { return child.type() == pugi::node_element; });
    if (element.empty()) document_.fail_at(geometry, "<geometry> has no shape");
    const std::optional<Shapes::Sized> sized = shapes_.shape_of(element);
    if (!sized) return;
    DAffine link_from_shape = to_matrix(document_.origin_of(visual));
    for (int axis = 0; axis < 3; ++axis) link_from_shape[axis] *= sized->scale[axis];
    const auto worn = surfaces_.find(visual);
    const auto surface = worn != surfaces_.end() ? std::optional(worn->second) : std::nullopt;
    try {
      add_pieces(*sized->shape, link_from_shape, surface, link);
    } catch (const Error& error) {
      rethrow_at(document_.place_of(visual), error);
    }
  }

 private:
  void add_pieces(const Shape& shape, const DAffine& link_from_shape,
                  ModelData::OptionalIndex surface, std::size_t link) {
    // Never the mesh's own names, so that a link's name finds only the link.
    const std::string name = model_.nodes[link].name + " visual";
    for (const Shape::Piece& piece : shape.pieces) {
      budget_.spend_nodes(1);
      claim_memory(static_cast<double>(name.size()));
      if (piece.instances) budget_.spend_instances(piece.instances->count());
      const DAffine matrix = compose(link_from_shape, piece.shape_from_piece);
      if (!is_finite(matrix)) fail("the visual is too large to compute with");
      ModelData::Node& node = model_.nodes[model_.add_node(name, matrix, link)];
      node.mesh = mesh_in(surface, shape, piece.mesh);
      node.instances = piece.instances;
      node.morph_weights = piece.morph_weights;
    }
  }

  std::size_t mesh_in(ModelData::OptionalIndex surface, const Shape& shape, std::size_t mesh) {
    const auto [entry, is_new] = meshes_.try_emplace({&shape, mesh, surface}, model_.meshes.size());
    if (!is_new) return entry->second;
    claim_memory(static_cast<double>(shape.meshes[mesh].size() * sizeof(ModelData::Part)));
    for (ModelData::Part& part : model_.meshes.emplace_back(shape.meshes[mesh])) {
      if (!part.surface) part.surface = surface;
      std::ranges::replace(part.group_surfaces, ModelData::OptionalIndex(), surface);
    }
    return entry->second;
  }

  const Document& document_;
  Budget& budget_;
  ModelData& model_;
  VisualSurfaces surfaces_;
  Shapes shapes_;
  std::map<std::tuple<const Shape*, std::size_t, ModelData::OptionalIndex>, std::size_t> meshes_;
};

}  // namespace

ModelData read_model(const ReadRequest& request) {
  const Document document(request.file.bytes);
  Budget budget(request.options.limits);
  ModelData model;
  model.default_material = SourceMaterial().material;
  model.nodes.push_back({.transform = {.rotation = rotation_about({1, 0, 0}, -90_deg)}});
  const LinkTree tree = add_links(document, budget, model);
  add_joints(document, tree.joints, model);
  VisualPlacer placer(document, tree.links, request, budget, model);
  for (const Placed& link : tree.links) {
    for (const Xml visual : link.element.children("visual")) placer.add(visual, link.node);
  }
  check_model(model);
  return model;
}

}  // namespace spinney::urdf
