#include <algorithm>
#include <set>

#include "formats/common/read_extras.hpp"
#include "formats/three/reader.hpp"

namespace spinney::three {
namespace {

/// The last row is left out, since instances that were never set have zeros there.
Affine matrix_at(std::span<const double> numbers, std::size_t index) {
  Affine matrix;
  for (int column = 0; column < 4; ++column) {
    const double* first = &numbers[16 * index + 4 * static_cast<std::size_t>(column)];
    matrix[column] = DVec3(first[0], first[1], first[2]);
  }
  return matrix;
}

Color color_at(std::span<const double> numbers, std::size_t first) {
  const auto channel = [&](std::size_t i) {
    return static_cast<float>(std::max(0.0, numbers[first + i]));
  };
  return {channel(0), channel(1), channel(2)};
}

std::span<const double> at_least(const Json& array, std::size_t count) {
  if (array.numbers().size() < count) {
    array.fail("it has {} numbers, but the count of instances needs {}", array.numbers().size(),
               count);
  }
  return array.numbers();
}

std::optional<std::size_t> optional_count(const Json& json) {
  return json ? std::optional(json.count()) : std::nullopt;
}

/// Flat shading and tangents can add vertices, and with them a need for indices and for room.
void fit_reservations(const ModelData& model, ModelData::Batch& batch) {
  std::size_t vertices = 0;
  std::size_t indices = 0;
  std::set<bool> kinds;
  for (ModelData::Batch::Range& range : batch.ranges) {
    const Geometry& geometry = model.geometries[range.geometry];
    kinds.insert(geometry.is_indexed());
    vertices += range.reserved_vertices =
        std::max(range.reserved_vertices, geometry.positions().size());
    if (geometry.is_indexed()) {
      indices += range.reserved_indices =
          std::max(range.reserved_indices, geometry.indices().size());
    }
  }
  if (kinds.size() > 1) batch.ranges.clear();
  if (batch.max_vertices) batch.max_vertices = std::max(*batch.max_vertices, vertices);
  if (batch.max_indices) batch.max_indices = std::max(*batch.max_indices, indices);
}

}  // namespace

Look MeshReader::look_of(const Json& uuid) {
  const Json& json = reading_.materials.find(uuid);
  const auto [entry, is_new] = looks_.try_emplace(&json);
  if (is_new) entry->second = read_material(json, reading_, textures_);
  return entry->second;
}

std::size_t MeshReader::number_of(const Form& form) {
  const auto [entry, is_new] = form_numbers_.emplace(form, forms_.size());
  if (is_new) forms_.push_back(form);
  return entry->second;
}

/// Mostly one part. Materials that want other things of the geometry each take one.
std::vector<ModelData::Part> MeshReader::read_list(const Json& list, Form form) {
  const std::span entries = list.items();
  std::vector<OptionalIndex> surfaces(entries.size());
  std::map<GeometryNeeds, std::vector<bool>> wearers;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i]) continue;
    Look look = look_of(entries[i]);
    surfaces[i] = look.surface;
    if (!look.is_visible) continue;
    const Json& attributes = (*form.geometry)["data"]["attributes"];
    look.needs.has_colors &= bool(attributes["color"]);
    if (attributes["tangent"] && !look.needs.flips_given_bitangents) {
      look.needs = {look.needs.has_colors, look.needs.is_flat};
    }
    wearers.try_emplace(look.needs, entries.size()).first->second[i] = true;
  }
  std::vector<ModelData::Part> parts;
  for (const auto& [needs, wears] : wearers) {
    form.needs = needs;
    form.list_entries =
        std::count(wears.begin(), wears.end(), false) > 0 ? wears : std::vector<bool>();
    parts.push_back({number_of(form), std::nullopt, surfaces});
  }
  return parts;
}

std::span<const double> MeshReader::numbers_of_texture(const Json& texture,
                                                       std::size_t least) const {
  return at_least(reading_.images.find(texture.required("image")).required("url").required("data"),
                  least);
}

Instances MeshReader::read_instances(const Json& object, std::size_t morph_targets) {
  const Json& array = object["instanceMatrix"].required("array");
  const std::size_t count = object["count"].count_or(array.numbers().size() / 16);
  object.with_place([&] { reading_.budget.spend_instances(count); });
  const std::span numbers = at_least(array, 16 * count);
  std::vector<Affine> matrices(count);
  for (std::size_t i = 0; i < count; ++i) matrices[i] = matrix_at(numbers, i);

  std::vector<Color> colors;
  if (const Json& given = object["instanceColor"]) {
    const std::size_t width = std::clamp<std::size_t>(given["itemSize"].count_or(3), 3, 4);
    const std::span channels = at_least(given.required("array"), width * count);
    for (std::size_t i = 0; i < count; ++i) colors.push_back(color_at(channels, width * i));
  }
  std::vector<float> weights;
  if (object["morphTexture"] && morph_targets > 0) {
    // Each row starts with the weight of the geometry itself.
    const std::size_t width = morph_targets + 1;
    const std::span rows = numbers_of_texture(object["morphTexture"], width * count);
    for (std::size_t i = 0; i < width * count; ++i) {
      if (i % width != 0) weights.push_back(static_cast<float>(rows[i]));
    }
  }
  return object.with_place([&] {
    Instances instances(std::move(matrices));
    if (!colors.empty()) instances.set_colors(0, colors);
    if (!weights.empty()) instances.set_morph_weights(0, count, weights);
    return instances;
  });
}

void MeshReader::read(const Json& object, Mode mode, ModelData::Node& node) {
  if (!object["geometry"]) return;
  Form form = {&reading_.geometries.find(object["geometry"]), mode};
  const Json& material = object["material"];
  std::vector<ModelData::Part> parts;
  if (material.is_array()) {
    parts = read_list(material, form);
  } else if (!material) {
    parts.push_back({number_of(form)});
  } else if (const Look look = look_of(material); look.is_visible) {
    form.needs = look.needs;
    parts.push_back({number_of(form), look.surface});
  }
  node.mesh = reading_.model.meshes.size();
  reading_.model.meshes.push_back(std::move(parts));

  const std::span weights = object["morphTargetInfluences"].numbers();
  node.morph_weights.resize(morph_target_count(*form.geometry));
  for (std::size_t i = 0; i < std::min(weights.size(), node.morph_weights.size()); ++i) {
    node.morph_weights[i] = std::isnan(weights[i]) ? 0 : static_cast<float>(weights[i]);
  }
  if (object["instanceMatrix"]) node.instances = read_instances(object, node.morph_weights.size());
}

void MeshReader::read_batch(const Json& object, ModelData::Node& node) {
  if (!object["geometryInfo"] || !object["instanceInfo"]) {
    object.fail(
        "this BatchedMesh lacks \"geometryInfo\" or \"instanceInfo\", as those from before r176 "
        "do");
  }
  const Look look = look_of(object.required("material"));
  if (!look.is_visible) return;
  ModelData::Batch batch = {.surface = look.surface,
                            .culls_each_instance = object["perObjectFrustumCulled"].flag_or(true)};
  if (!own_extras(object["userData"])["has_no_limits"].is_true()) {
    batch.max_instances = optional_count(object["maxInstanceCount"]);
    batch.max_vertices = optional_count(object["maxVertexCount"]);
    batch.max_indices = optional_count(object["maxIndexCount"]);
  }
  const Json& geometry = reading_.geometries.find(object.required("geometry"));
  std::vector<OptionalIndex> geometries;
  for (const Json& range : object["geometryInfo"].items()) {
    geometries.emplace_back();
    if (!range["active"].flag_or(true)) continue;
    const std::size_t number =
        number_of({.geometry = &geometry, .needs = look.needs, .batch_range = &range});
    geometries.back() = number;
    // Those of a geometry without indices are -1.
    const bool is_indexed = range["reservedIndexCount"].number_or(0) > 0;
    batch.ranges.push_back({number, range["reservedVertexCount"].count_or(0),
                            is_indexed ? range["reservedIndexCount"].count() : 0});
  }

  const std::span instances = object["instanceInfo"].items();
  object.with_place([&] { reading_.budget.spend_instances(instances.size()); });
  const std::span matrices =
      numbers_of_texture(object.required("matricesTexture"), 16 * instances.size());
  const std::span colors = object["colorsTexture"]
                               ? numbers_of_texture(object["colorsTexture"], 4 * instances.size())
                               : std::span<const double>();
  for (std::size_t i = 0; i < instances.size(); ++i) {
    ModelData::Batch::Slot& slot = batch.slots.emplace_back();
    if (!instances[i]["active"].flag_or(true)) continue;
    slot = {geometries[instances[i]
                           .required("geometryIndex")
                           .index_into(object["geometryInfo"], "geometries")],
            instances[i]["visible"].flag_or(true), matrix_at(matrices, i),
            colors.empty() ? slot.color : color_at(colors, 4 * i)};
  }
  node.batch = reading_.model.batches.size();
  reading_.model.batches.push_back(std::move(batch));
}

void MeshReader::read_bare(const Json& geometry, ModelData::Node& node) {
  node.name = geometry.name();
  node.mesh = reading_.model.meshes.size();
  node.morph_weights.resize(morph_target_count(geometry));
  reading_.model.meshes.push_back(
      {{number_of({.geometry = &geometry, .needs = {.has_colors = true}})}});
}

void MeshReader::finish() {
  make_geometries(forms_, reading_);
  textures_.finish();
  for (ModelData::Batch& batch : reading_.model.batches) fit_reservations(reading_.model, batch);
}

}  // namespace spinney::three
