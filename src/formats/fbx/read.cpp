#include "formats/fbx/read.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/common/part_builder.hpp"
#include "formats/fbx/cameras_and_lights.hpp"
#include "formats/fbx/clips.hpp"
#include "formats/fbx/hierarchy.hpp"
#include "formats/fbx/materials.hpp"

namespace spinney::fbx {
namespace {

/// From the file's axes and unit to ours.
DAffine space_of(const Properties& settings) {
  glm::dmat3 rows(0);
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const auto axis = static_cast<int>(std::clamp(settings.number(name, row), 0.0, 2.0));
    rows[row++][axis] = settings.number(name + "Sign", 1) < 0 ? -1 : 1;
  }
  const double unit = settings.number("UnitScaleFactor", 1) / 100;
  return DAffine((glm::determinant(rows) != 0 ? glm::transpose(rows) : glm::dmat3(1)) *
                 (unit > 1e-30 ? unit : 0.01));
}

bool is_drawable(const Object& geometry) {
  return geometry.subtype == "Mesh" || geometry.subtype == "Line";
}

bool is_nurbs(const Object& object) {
  return (object.kind() == "Geometry" || object.kind() == "Model") &&
         (object.subtype.find("Nurb") != std::string_view::npos || object.subtype == "Patch");
}

bool changes_visibility(const Take& take) {
  return std::ranges::any_of(take.tracks, [&](const auto& entry) {
    if (entry.first.second != "Visibility") return false;
    const auto is_hidden_at = [&](double time) {
      return value_at(entry.second, DVec3(1), time).x < 0.5;
    };
    std::vector<double> times = {take.end};
    take.add_times(entry.second, times);
    return std::ranges::any_of(
        times, [&](double time) { return is_hidden_at(time) != is_hidden_at(take.start); });
  });
}

class SceneReader {
 public:
  SceneReader(const Document& document, const ReadRequest& request)
      : limits_(request.options.limits), objects_(document), pictures_(objects_, request.uris) {}

  [[nodiscard]] ModelData read() && {
    budget_.spend_nodes(placed_.size());
    read_shapes();
    model_.add_node({}, space_of(objects_.settings), std::nullopt);
    for (const PlacedModel& placed : placed_) add_nodes(placed);
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      if (geometries_[i] == nullptr) continue;
      try {
        add_mesh(placed_[i], *geometries_[i], animated_[i]);
      } catch (const Error& error) {
        rethrow_at(fmt::format("\"{}\"", placed_[i].model->name), error);
      }
    }
    add_cameras_and_lights(objects_, nodes_, model_);
    add_clips(takes_, animated_, budget_, model_);
    const auto read = [&](const std::string& name, std::string& remark) {
      return pictures_.read(name, remark);
    };
    parts_.finish(read, limits_, model_);
    note_omissions();
    return std::move(model_);
  }

 private:
  /// Its pieces have given their data to the `PartBuilder`.
  struct SharedShape : Shape {
    std::size_t first_geometry = 0;
    DVec3 origin{0};
  };

  /// In version 6, the first of several instances holds the mesh, and all give it the same name.
  void find_geometries() {
    const auto shared_name = [&](const Object& model) {
      return objects_.document.value_of(model.record["NodeAttributeName"]).text;
    };
    std::map<std::string_view, const Object*> holders;
    for (const PlacedModel& placed : placed_) {
      const Object& own = *placed.model;
      const bool holds = is_drawable(own) && (own.record["Vertices"] || own.record["Points"]);
      geometries_.push_back(holds ? &own : nullptr);
      if (holds && !shared_name(own).empty()) holders.emplace(shared_name(own), &own);
    }
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      if (geometries_[i] != nullptr) continue;
      const auto holder = holders.find(shared_name(*placed_[i].model));
      const std::vector<const Object*> linked = placed_[i].model->sources_of("Geometry");
      if (holder != holders.end()) geometries_[i] = holder->second;
      if (!linked.empty() && is_drawable(*linked[0])) geometries_[i] = linked[0];
    }
  }

  void read_shapes() {
    find_geometries();
    std::vector<std::pair<const Object*, SharedShape*>> wanted;
    bool has_faces = false;
    for (const Object* geometry : geometries_) {
      if (geometry == nullptr || shapes_.contains(geometry)) continue;
      spend_shape(objects_, *geometry, budget_);
      has_faces |= objects_.document.count_of(geometry->record["PolygonVertexIndex"]) > 1;
      wanted.emplace_back(geometry, &shapes_[geometry]);
    }
    parallel_step(wanted.size(), 0.4, [&](std::size_t i) {
      static_cast<Shape&>(*wanted[i].second) = read_shape(objects_, *wanted[i].first, !has_faces);
    });
    for (const auto& [geometry, shape] : wanted) {
      model_.warnings.insert(model_.warnings.end(), shape->warnings.begin(), shape->warnings.end());
      for (std::size_t i = 0; i < shape->pieces.size(); ++i) {
        shape->origin = shape->pieces[i].origin;
        shape->first_geometry = parts_.add_geometry(std::move(shape->pieces[i])) - i;
      }
    }
  }

  void add_nodes(const PlacedModel& placed) {
    cancellation_point();
    const AnimatedModel* above = placed.parent ? &animated_[*placed.parent] : nullptr;
    animated_.push_back({{*placed.model, above != nullptr ? &above->transform : nullptr, takes_}});
    AnimatedModel& own = animated_.back();
    const ModelTransform::Pose rest = ModelTransform::Sampler(own.transform, nullptr).at(0);
    std::size_t parent = above != nullptr ? above->node : 0;
    if (own.transform.needs_outer_node()) {
      model_.nodes.push_back({placed.model->name + " offset", rest.outer, parent});
      parent = model_.nodes.size() - 1;
    }
    nodes_[placed.model] = own.node = model_.nodes.size();
    model_.nodes.push_back({placed.model->name, rest.own, parent});
    model_.nodes.back().is_visible = !placed.hides_all_under_it;
  }

  /// It has a node of its own if it has a transform or a visibility that the children lack.
  void add_mesh(const PlacedModel& placed, const Object& geometry, AnimatedModel& animated) {
    const SharedShape& shape = shapes_.at(&geometry);
    if (shape.pieces.empty()) return;
    const DAffine model_from_mesh =
        compose(animated.transform.geometric(), to_matrix({shape.origin}));
    const bool hides_alone = placed.is_hidden && !placed.hides_all_under_it;
    animated.mesh_node = animated.node;
    if (model_from_mesh != DAffine(1) || hides_alone) {
      animated.mesh_node = model_.add_node(placed.model->name, model_from_mesh, animated.node);
      model_.nodes[animated.mesh_node].is_visible = !hides_alone;
    }
    ModelData::Node& node = model_.nodes[animated.mesh_node];
    node.mesh = mesh_for(*placed.model, geometry, shape);
    animated.channels = shape.channels;
    for (const BlendChannel& channel : shape.channels) {
      channel.add_weights(channel.rest_percent, node.morph_weights);
    }
    claim_memory(static_cast<double>(node.morph_weights.size() * sizeof(float) +
                                     shape.joints.size() * sizeof(Joint)));
    if (shape.joints.empty()) return;
    node.skin = model_.skins.size();
    ModelData::Skin& skin = model_.skins.emplace_back();
    for (const auto& [joint, joint_from_model] : shape.joints) {
      skin.joints.push_back(joint != nullptr ? nodes_.at(joint) : 0);
      skin.inverse_binds.emplace_back(compose(joint_from_model, model_from_mesh));
    }
    skin.joints.push_back(animated.mesh_node);
    skin.inverse_binds.emplace_back(1.0f);
  }

  /// Instances of a geometry share a mesh if they also wear the same.
  std::size_t mesh_for(const Object& holder, const Object& geometry, const SharedShape& shape) {
    const std::vector<const Object*> materials = holder.sources_of("Material");
    const std::vector<const Object*> textures = holder.sources_of("Texture");
    const auto [mesh, is_new] =
        meshes_.try_emplace({&geometry, materials, textures}, model_.meshes.size());
    if (!is_new) return mesh->second;
    claim_memory(static_cast<double>(shape.pieces.size() * sizeof(ModelData::Part)));
    std::vector<ModelData::Part>& parts = model_.meshes.emplace_back();
    for (const MeshPiece& piece : shape.pieces) {
      const MaterialSlot& slot = shape.slots[piece.material];
      const Object* first = materials.empty() ? nullptr : materials[0];
      MaterialUse use = {slot.material < materials.size() ? materials[slot.material] : first,
                         {},
                         shape.second_uv_set};
      for (const auto& [property, index] : slot.textures) {
        if (index < textures.size()) use.textures.emplace_back(property, textures[index]);
      }
      parts.push_back(
          parts_.part(shape.first_geometry + parts.size(), material_for(std::move(use))));
    }
    if (&geometry != &holder) {
      model_.annotations.set(Annotated::mesh, mesh->second, {geometry.name});
    }
    return mesh->second;
  }

  std::size_t material_for(MaterialUse use) {
    if (use.material == nullptr && use.textures.empty()) return no_index;
    const auto has_texture = [](const Object::Link& link) {
      return link.object->kind().ends_with("Texture");
    };
    if (use.textures.empty() && std::ranges::none_of(use.material->sources, has_texture)) {
      use.second_uv_set = {};
    }
    const auto [entry, is_new] = materials_.try_emplace(std::move(use));
    if (is_new) {
      entry->second = parts_.add_material(read_material(entry->first, objects_, pictures_));
    }
    return entry->second;
  }

  void note_omissions() {
    if (std::ranges::any_of(objects_.all(), is_nurbs)) {
      if (model_.geometries.empty() && model_.clips.empty()) {
        fail("it holds only NURBS, which are not read: export it again as polygons");
      }
      model_.warnings.emplace_back("its NURBS are left out: export them as polygons");
    }
    for (const Take& take : takes_.all()) {
      if (!changes_visibility(take)) continue;
      model_.warnings.push_back(
          fmt::format("the clip \"{}\" plays without its changes of visibility", take.name));
    }
    const auto has_users_property = [](const PlacedModel& placed) {
      return std::ranges::any_of(placed.model->properties.own(),
                                 [](const auto& entry) { return entry.second.is_users; });
    };
    if (std::ranges::any_of(placed_, has_users_property)) {
      model_.annotations.omissions.emplace_back("the user properties of the FBX file");
    }
  }

  using Links = std::vector<const Object*>;

  const LoadLimits& limits_;
  Objects objects_;
  TexturePictures pictures_;
  std::vector<PlacedModel> placed_ = read_hierarchy(objects_);
  Takes takes_{objects_};
  Budget budget_{limits_};
  PartBuilder parts_;
  Links geometries_;  ///< These two are in step with `placed_`.
  std::deque<AnimatedModel> animated_;
  NodesOfModels nodes_;
  std::map<const Object*, SharedShape> shapes_;
  std::map<std::tuple<const Object*, Links, Links>, std::size_t> meshes_;
  std::map<MaterialUse, std::size_t> materials_;
  ModelData model_;
};

}  // namespace

ModelData read_model(const ReadRequest& request) {
  const Document document(request.file.bytes, request.options.limits.nesting);
  return SceneReader(document, request).read();
}

}  // namespace spinney::fbx
