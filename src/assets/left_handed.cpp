// Mirroring in x: with S for the mirror, a point p becomes S p, and a transform M becomes S M S.

#include <map>
#include <utility>

#include "assets/model_data.hpp"
#include "geometry/vertex_arrays.hpp"

namespace spinney {
namespace {

Affine mirrored(Affine matrix) {
  matrix[0] = -matrix[0];
  for (int column = 0; column < 4; ++column) matrix[column].x = -matrix[column].x;
  return matrix;
}

template <class Element>
void swap_winding(std::vector<Element>& corners) {
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    std::swap(corners[first + 1], corners[first + 2]);
  }
}

void mirror(std::vector<Vec3>& vectors) {
  for (Vec3& vector : vectors) vector.x = -vector.x;
}

void mirror(Geometry& geometry) {
  GeometryData data = geometry.to_data();
  mirror(data.positions);
  mirror(data.normals);
  for (Vec4& tangent : data.tangents) tangent *= Vec4(-1, 1, 1, -1);
  for (MorphTarget& target : data.morph_targets) {
    for (std::vector<Vec3>* offsets : {&target.positions, &target.normals, &target.tangents}) {
      mirror(*offsets);
    }
  }
  if (data.topology == Topology::triangles && geometry.is_indexed()) swap_winding(data.indices);
  if (data.topology == Topology::triangles && !geometry.is_indexed()) {
    for_each_vertex_array(data, [](auto& array) { swap_winding(array); });
  }
  geometry = Geometry(std::move(data));
}

void mirror(Transform& transform) {
  transform.translation.x = -transform.translation.x;
  transform.rotation.y = -transform.rotation.y;
  transform.rotation.z = -transform.rotation.z;
}

/// A mirror also reverses the sense of a turn, so that its axis changes as a rotation does.
void mirror(RobotJoint& joint) {
  mirror(joint.origin);
  joint.axis *= joint.type == JointType::prismatic ? DVec3(-1, 1, 1) : DVec3(1, -1, -1);
}

void mirror(ModelData::Node& node) {
  mirror(node.transform);
  if (!node.instances) return;
  std::vector<Affine> matrices;
  for (const Affine& matrix : node.instances->matrices()) matrices.push_back(mirrored(matrix));
  node.instances->set_matrices(0, matrices);
}

/// A spline's tangents change as its values do.
Keyframes mirrored(Keyframes keys, Property property) {
  for (std::size_t i = 0; i < keys.values.size(); ++i) {
    const bool changes_sign =
        property == Property::translation ? i % 3 == 0 : i % 4 == 1 || i % 4 == 2;
    if (changes_sign) keys.values[i] = -keys.values[i];
  }
  return keys;
}

void mirror(Clip& clip) {
  std::map<std::shared_ptr<const Keyframes>, std::shared_ptr<const Keyframes>> done;
  for (Channel& channel : clip.channels) {
    if (channel.property != Property::translation && channel.property != Property::rotation) {
      continue;
    }
    std::shared_ptr<const Keyframes>& keys = done[channel.keys];
    if (!keys) keys = std::make_shared<Keyframes>(mirrored(*channel.keys, channel.property));
    channel.keys = keys;
  }
}

}  // namespace

Model with_other_handedness(const Model& model) {
  ModelData data = ModelData::of(model);
  for (Geometry& geometry : data.geometries) mirror(geometry);
  for (ModelData::Node& node : data.nodes) mirror(node);
  for (RobotJoint& joint : data.joints) mirror(joint);
  for (ModelData::Skin& skin : data.skins) {
    for (Affine& matrix : skin.inverse_binds) matrix = mirrored(matrix);
  }
  for (ModelData::Batch& batch : data.batches) {
    for (ModelData::Batch::Slot& slot : batch.slots) slot.matrix = mirrored(slot.matrix);
  }
  for (Clip& clip : data.clips) mirror(clip);
  data.is_left_handed = !data.is_left_handed;
  return ModelData::seal(std::move(data));
}

}  // namespace spinney
