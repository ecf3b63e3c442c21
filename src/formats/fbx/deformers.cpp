#include <algorithm>

#include "core/affine.hpp"
#include "formats/fbx/geometry.hpp"

namespace spinney::fbx {
namespace {

/// A shape lists only the positions that it moves. `percentages` may weight each of them.
MorphTarget read_target(const Document& document, const Record& record, std::string name,
                        std::span<const double> percentages, std::size_t position_count) {
  const std::vector<double> indices = document.numbers_of(record["Indexes"]);
  const auto spread = [&](std::string_view array) {
    const std::vector<Vec3> sparse = to_vectors<Vec3>(document.numbers_of(record[array]));
    if (std::ranges::count(sparse, Vec3(0)) == std::ssize(sparse)) return std::vector<Vec3>();
    claim_memory(static_cast<double>(position_count * sizeof(Vec3)));
    std::vector<Vec3> dense(position_count, Vec3(0));
    for (std::size_t i = 0; i < std::min(indices.size(), sparse.size()); ++i) {
      const double share = percentages.size() == indices.size() ? percentages[i] / 100 : 1;
      const Vec3 offset = DVec3(sparse[i]) * share;
      const std::uint32_t index = index_below(indices[i], position_count);
      if (index != no_index && is_finite(offset)) dense[index] += offset;
    }
    return dense;
  };
  return {std::move(name), spread("Vertices"), spread("Normals")};
}

void read_channel(const Objects& objects, const Object& geometry, const Object& channel,
                  PolygonMesh& mesh, Shape& shape) {
  const Document& document = objects.document;
  const std::vector<const Object*> targets = channel.sources_of("Geometry", "Shape");
  if (targets.empty()) return;
  // Maya puts its deformer's name in front, which the property on the mesh lacks.
  const std::string_view short_name =
      std::string_view(channel.name).substr(channel.name.find('.') + 1);
  BlendChannel own = {
      {{{&channel, "DeformPercent"}, {&geometry, short_name}}},
      channel.properties.number("DeformPercent",
                                document.value_of(channel.record["DeformPercent"]).number)};
  if (!std::isfinite(static_cast<float>(own.rest_percent))) own.rest_percent = 0;

  // Blender's are not stops, but how much each vertex takes part.
  const std::vector<double> full_weights = document.numbers_of(channel.record["FullWeights"]);
  const bool are_stops = objects.blender_version == 0 && full_weights.size() == targets.size();
  std::map<double, const Object*> sorted;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const bool is_stated = are_stops && std::isnormal(static_cast<float>(full_weights[i]));
    sorted[is_stated ? full_weights[i]
                     : 100.0 * static_cast<double>(i + 1) / static_cast<double>(targets.size())] =
        targets[i];
  }
  for (const auto& [stop, target] : sorted) {
    own.stops.push_back(stop);
    mesh.morph_targets.push_back(read_target(
        document, target->record,
        sorted.size() == 1 && !channel.name.empty() ? std::string(short_name) : target->name,
        objects.blender_version > 0 ? full_weights : std::span<const double>(),
        mesh.positions.size()));
  }
  shape.channels.push_back(std::move(own));
}

std::optional<DAffine> to_affine(const Document& document, const Record& matrix) {
  const std::vector<DVec3> columns = to_vectors<DVec3>(document.numbers_of(matrix), 4);
  if (columns.size() != 4) return std::nullopt;
  return DAffine(columns[0], columns[1], columns[2], columns[3]);
}

void read_skin(const Document& document, const Object& skin, PolygonMesh& mesh, Shape& shape) {
  const std::string_view method = document.value_of(skin.record["SkinningType"]).text;
  if (method == "DualQuaternion" || method == "Blend") {
    shape.warnings.emplace_back("its dual quaternion skinning is drawn as linear skinning");
  }
  for (const Object* cluster : skin.sources_of("Deformer", "Cluster")) {
    const std::vector<const Object*> bones = cluster->sources_of("Model");
    const std::vector<double> indices = document.numbers_of(cluster->record["Indexes"]);
    const std::vector<double> weights = document.numbers_of(cluster->record["Weights"]);
    const std::optional<DAffine> bind = to_affine(document, cluster->record["Transform"]);
    if (indices.empty() || !bind) continue;
    for (std::size_t i = 0; i < std::min(indices.size(), weights.size()); ++i) {
      const std::uint32_t index = index_below(indices[i], mesh.positions.size());
      if (index != no_index) {
        mesh.add_influence(index, shape.joints.size(), static_cast<float>(weights[i]));
      }
    }
    // Without a bone, its vertices stay where they were bound.
    const DAffine link = to_affine(document, cluster->record["TransformLink"]).value_or(DAffine(1));
    shape.joints.push_back(bones.empty() ? Joint{nullptr, compose(link, *bind)}
                                         : Joint{bones[0], *bind});
  }
}

}  // namespace

/// The mesh as it is stands at a stop of its own, 0. Past the outer stops, the nearest two go on.
void BlendChannel::add_weights(double percent, std::vector<float>& weights) const {
  const auto zero = std::ranges::lower_bound(stops, 0.0) - stops.begin();
  std::vector<double> all = stops;
  all.insert(all.begin() + zero, 0);
  const auto upper = static_cast<std::size_t>(
      std::upper_bound(all.begin() + 1, all.end() - 1, percent) - all.begin());
  const double share = (percent - all[upper - 1]) / (all[upper] - all[upper - 1]);
  std::vector<float> own(all.size());
  own[upper - 1] = static_cast<float>(1 - share);
  own[upper] = static_cast<float>(share);
  own.erase(own.begin() + zero);
  weights.insert(weights.end(), own.begin(), own.end());
}

void read_deformers(const Objects& objects, const Object& geometry, PolygonMesh& mesh,
                    Shape& shape) {
  const Document& document = objects.document;
  for (const Object* deformer : geometry.sources_of("Deformer", "BlendShape")) {
    for (const Object* channel : deformer->sources_of("Deformer", "BlendShapeChannel")) {
      read_channel(objects, geometry, *channel, mesh, shape);
    }
  }
  // Before version 7.1, shapes are inside the mesh, which has a property named for each.
  for (const Record& record : geometry.record.children) {
    if (record.name != "Shape") continue;
    const std::string_view name = document.value_of(record).text;
    shape.channels.push_back(
        {{{{&geometry, name}, {&geometry, name}}}, geometry.properties.number(name), {100}});
    mesh.morph_targets.push_back(
        read_target(document, record, plain_name(name), {}, mesh.positions.size()));
  }
  for (const Object* skin : geometry.sources_of("Deformer", "Skin")) {
    if (shape.joints.empty()) read_skin(document, *skin, mesh, shape);
  }
  if (!shape.joints.empty()) mesh.finish_influences(shape.joints.size());
  if (!geometry.sources_of("Deformer", "VertexCacheDeformer").empty()) {
    shape.warnings.emplace_back("its vertex caches are left out");
  }
}

}  // namespace spinney::fbx
