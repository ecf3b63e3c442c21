#include <algorithm>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "formats/common/tangent_map.hpp"
#include "formats/three/reader.hpp"
#include "geometry/tangents.hpp"
#include "geometry/vertex_arrays.hpp"
#include "geometry/weld.hpp"

namespace spinney::three {
namespace {

void check_arrays(GeometryData& data) {
  for_each_vertex_array(data, [&](const auto& array) {
    if (!array.empty() && array.size() != data.positions.size()) {
      fail("an attribute has {} elements for {} vertices", array.size(), data.positions.size());
    }
  });
  for (const std::uint32_t index : data.indices) {
    if (index >= data.positions.size()) {
      fail("index {} is past the last of {} vertices", index, data.positions.size());
    }
  }
}

std::map<const Json*, GeometryData> read_sources(std::span<const Form> forms,
                                                 ReadContext& reading) {
  Budget budget(reading.limits);
  std::map<const Json*, GeometryData> sources;
  for (const Form& form : forms) {
    const Json& json = *form.geometry;
    const auto [source, is_new] = sources.try_emplace(&json);
    if (!is_new) continue;
    if (json["data"]) {
      GeometryData& data = source->second = read_buffers(json["data"]);
      json.with_place([&] { check_arrays(data); });
      if (json["isInstancedBufferGeometry"].is_true()) {
        reading.warn(json, "only a custom shader can place its instances, so it is drawn once");
      }
    } else if (std::optional<GeometryData> shape = read_shape(json, reading, budget)) {
      source->second = std::move(*shape);
    } else {
      reading.warn(
          json,
          fmt::format(
              "the parameters of a {} are not read, so it is left out; save it as a BufferGeometry",
              json["type"].text_or("geometry")));
    }
  }
  return sources;
}

struct Run {
  std::size_t start = 0;
  std::size_t count = 0;
};

Run read_run(const Json& range, std::string_view kind, std::size_t size) {
  if (size == 0) return {};
  const Run run = {range.required(fmt::format("{}Start", kind)).count(),
                   range.required(fmt::format("{}Count", kind)).count()};
  if (run.start + run.count > size) range.fail("it runs past the {} elements of its batch", size);
  return run;
}

/// Where the form lies among the source's vertices, and among its indices.
std::pair<Run, Run> runs_of(const Form& form, const GeometryData& source) {
  if (form.batch_range == nullptr) {
    return {{0, source.positions.size()}, {0, source.indices.size()}};
  }
  return {read_run(*form.batch_range, "vertex", source.positions.size()),
          read_run(*form.batch_range, "index", source.indices.size())};
}

GeometryData cut_out(const Form& form, const GeometryData& source) {
  if (form.batch_range == nullptr) return source;
  const auto [vertices, indices] = runs_of(form, source);
  const auto part_of = []<class Element>(const std::vector<Element>& array, Run run) {
    const std::span part =
        std::span(array).subspan(array.empty() ? 0 : run.start, array.empty() ? 0 : run.count);
    return std::vector<Element>(part.begin(), part.end());
  };
  GeometryData data = {part_of(source.positions, vertices),  part_of(source.normals, vertices),
                       part_of(source.tangents, vertices),   part_of(source.uvs, vertices),
                       part_of(source.second_uvs, vertices), part_of(source.colors, vertices),
                       part_of(source.indices, indices)};
  for (std::uint32_t& index : data.indices) index -= static_cast<std::uint32_t>(vertices.start);
  form.batch_range->with_place([&] { check_arrays(data); });
  return data;
}

void make_indexed(GeometryData& data) {
  if (!data.indices.empty()) return;
  data.indices.resize(data.positions.size());
  std::iota(data.indices.begin(), data.indices.end(), 0u);
}

void unroll_strip(bool is_closed, GeometryData& data) {
  make_indexed(data);
  std::vector<std::uint32_t> corners = std::exchange(data.indices, {});
  if (is_closed && corners.size() > 2) corners.push_back(corners[0]);
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    data.indices.insert(data.indices.end(), {corners[i], corners[i + 1]});
  }
  const auto doubled = [](std::uint32_t count) { return 2 * std::min(count, UINT32_MAX / 2); };
  for (GeometryGroup& group : data.groups) {
    group = {doubled(group.start), doubled(std::max(group.count, 1u) - 1), group.material};
  }
}

/// Leaves only whole primitives.
void set_topology(Mode mode, GeometryData& data) {
  data.topology = mode == Mode::triangles
                      ? Topology::triangles
                      : (mode == Mode::points ? Topology::points : Topology::lines);
  const auto corners = static_cast<std::size_t>(data.topology);
  if (mode == Mode::strip || mode == Mode::loop) {
    unroll_strip(mode == Mode::loop, data);
  } else if (data.indices.empty() && data.positions.size() % corners == 0) {
    return;
  } else {
    make_indexed(data);
    data.indices.resize(data.indices.size() / corners * corners);
  }
  if (data.indices.empty()) for_each_vertex_array(data, [](auto& array) { array.clear(); });
}

void grant(const GeometryNeeds& needs, const ModelData& model, GeometryData& data) {
  if (!needs.has_colors) data.colors.clear();
  if (needs.is_flat && data.topology == Topology::triangles) make_faceted(data);
  if (!needs.normal_mapped_surface) return;
  const ModelData::Surface& surface = model.surfaces[*needs.normal_mapped_surface];
  const bool are_made = add_missing_tangents(uv_mapping_of(*tangent_map_of(surface)), data);
  if (are_made ? needs.flips_made_bitangents : needs.flips_given_bitangents) {
    for (Vec4& tangent : data.tangents) tangent.w = -tangent.w;
  }
}

Geometry make_geometry(const Form& form, const GeometryData& source, const ModelData& model) {
  GeometryData data = cut_out(form, source);
  set_topology(form.mode, data);
  const auto is_of_another_form = [&](const GeometryGroup& group) {
    return group.material < form.list_entries.size() && !form.list_entries[group.material];
  };
  std::erase_if(data.groups, is_of_another_form);
  return form.geometry->with_place([&] {
    grant(form.needs, model, data);
    return Geometry(std::move(data));
  });
}

}  // namespace

void make_geometries(std::span<const Form> forms, ReadContext& reading) {
  const std::map<const Json*, GeometryData> sources = read_sources(forms, reading);
  for (const Form& form : forms) {
    const GeometryData& source = sources.at(form.geometry);
    const std::pair<Run, Run> runs = runs_of(form, source);
    const std::size_t vertices =
        std::max(runs.first.count, form.needs.is_flat ? runs.second.count : 0);
    form.geometry->with_place([&] {
      reading.budget.spend_geometry(vertices, runs.second.count, source.morph_targets.size());
    });
  }
  std::vector<std::optional<Geometry>> made(forms.size());
  parallel_step(forms.size(), 0.55, [&](std::size_t i) {
    made[i] = make_geometry(forms[i], sources.at(forms[i].geometry), reading.model);
  });
  for (std::optional<Geometry>& geometry : made) {
    if (geometry) reading.model.geometries.push_back(std::move(*geometry));
  }
}

}  // namespace spinney::three
