// The part of `Field` that keeps its layout, ground, types and streaming.

#include "spinney/foliage/field.hpp"

#include <algorithm>
#include <utility>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "foliage/field_data.hpp"

namespace spinney {
namespace {

void check_layout(const FieldLayout& layout, std::string_view function) {
  const double spacing = layout.spacing.in_meters();
  if (!(spacing >= 1e-3 && spacing <= 1e4)) {
    fail("{}: the spacing is {} m, but must be from 1 mm to 10 km", function, spacing);
  }
  const int size = layout.region_size;
  if (size < cell_side || size > 4096 || !std::has_single_bit(static_cast<unsigned>(size))) {
    fail("{}: the region size is {}, but must be a power of two from 32 to 4096", function, size);
  }
}

/// A region holds heights only if it owns a vertex that was set. It then copies the ring around it
/// from its neighbours, which are all loaded.
void copy_ring(const FieldData& field, Square square, Heights& heights) {
  const int size = heights.size();
  for_each_square(
      {{square.x - 1, square.z - 1}, {square.x + 1, square.z + 1}}, 1, [&](Square other) {
        const Region* neighbour = field.find_region(other);
        if (other != square && neighbour != nullptr) {
          heights.take_ring_from(neighbour->heights,
                                 glm::ivec2(other.x - square.x, other.z - square.z) * size);
        }
      });
}

void write_heights(FieldData& field, glm::ivec2 first, const Raster<float>& heights) {
  const int size = field.layout.region_size;
  const Rectangle vertices = {first,
                              first + glm::ivec2(heights.size.width, heights.size.height) - 1};
  const auto grown = [&](double margin) {
    return Rectangle{(vertices.min - margin) * field.spacing(),
                     (vertices.max + margin) * field.spacing()};
  };
  const auto has_heights = [&](Square square) {
    return field.find_region(square) != nullptr && !field.find_region(square)->heights.empty();
  };
  field.load(field.regions_in(grown(2)));
  std::vector<Square> newcomers;
  for_each_square(vertices, size, [&](Square square) {
    if (!has_heights(square)) newcomers.push_back(square);
  });
  if (!newcomers.empty()) field.load(field.regions_in(grown(size + 2)));

  Edit edit(field);
  std::vector<std::pair<Square, Heights*>> targets;
  for_each_square({vertices.min - 2.0, vertices.max + 1.0}, size, [&](Square square) {
    const bool is_new = std::ranges::find(newcomers, square) != newcomers.end();
    if (!is_new && !has_heights(square)) return;
    targets.emplace_back(square, &edit.region(square).heights);
    if (is_new) copy_ring(field, square, *targets.back().second);
  });
  parallel_for(targets.size(), [&](std::size_t i) {
    const auto [square, target] = targets[i];
    target->set(first - glm::ivec2(square.x, square.z) * size, heights);
  });
  edit.finish();
  field.forget_meadows(grown(2));
}

}  // namespace

Field::Field(const FieldLayout& layout) : data_(std::make_unique<FieldData>()) {
  check_layout(layout, "Field");
  data_->layout = layout;
}
Field::Field(Field&& other) noexcept = default;
Field& Field::operator=(Field&& other) noexcept = default;
Field::~Field() = default;

const FieldLayout& Field::layout() const { return data_->layout; }

void Field::set_spacing(Length spacing) {
  check_layout({spacing, layout().region_size}, "Field::set_spacing");
  const double factor = spacing.in_meters() / data_->spacing();
  if (factor == 1) return;
  data_->drop_arrivals();
  data_->layout.spacing = spacing;
  for (auto& [square, slot] : data_->regions) {
    if (!slot.region) continue;  // Its file has its own spacing.
    slot.region->stretch(factor, data_->reaches);
    slot.region->summarize(data_->spacing(), slot.summary);
  }
  data_->stretch_meadows(factor);
}

void Field::set_region_size(int vertices) {
  check_layout({layout().spacing, vertices}, "Field::set_region_size");
  if (vertices == layout().region_size) return;
  load();
  FieldData old;
  old.layout = layout();
  old.regions = std::exchange(data_->regions, {});
  data_->layout.region_size = vertices;
  std::vector<std::pair<Square, std::vector<PackedPlant>>> moved;
  std::vector<std::pair<Square, PaintTile>> paint;
  for (auto& [square, slot] : old.regions) {
    for (const auto& [code, tile] : slot.region->paint.tiles()) {
      paint.emplace_back(old.square_of(square, tile.square), tile);
    }
    const Heights& heights = slot.region->heights;
    if (const auto [first, own] = heights.own_vertices(); !own.pixels.empty()) {
      write_heights(*data_, glm::ivec2(square.x, square.z) * heights.size() + first, own);
    }
    for (auto& [code, cell] : slot.region->cells) {
      const Square place = old.square_of(square, cell);
      const DVec3 shift = old.origin_of(square) - data_->origin_of(data_->region_of(place));
      for (PackedPlant& plant : cell.plants) plant.position = DVec3(plant.position) + shift;
      moved.emplace_back(place, std::move(cell.plants));
    }
    slot.region.reset();
  }
  Edit edit(*data_);
  for (auto& [place, plants] : moved) edit.plants_of(place) = std::move(plants);
  for (auto& [place, tile] : paint) edit.put_paint(place, std::move(tile));
  edit.finish();
}

void Field::set_heights(glm::ivec2 first, const Raster<float>& heights) {
  const auto [width, height] = heights.size;
  if (width < 1 || height < 1 || heights.size.area() != heights.pixels.size()) {
    fail("Field::set_heights: {}x{} vertices are not {} heights", width, height,
         heights.pixels.size());
  }
  const glm::dvec2 farthest = glm::abs(glm::dvec2(first)) + glm::dvec2(width, height);
  if (!are_heights(heights.pixels) || std::max(farthest.x, farthest.y) > farthest_vertex) {
    fail("Field::set_heights: a vertex or its height is too far from the origin");
  }
  write_heights(*data_, first, heights);
}

std::optional<double> Field::height_at(const GroundPoint& place) const {
  const std::optional<Heights::Sample> ground = data_->ground_at(place, &FieldData::consult_region);
  return ground ? std::optional(ground->height) : std::nullopt;
}

std::optional<Vec3> Field::normal_at(const GroundPoint& place) const {
  const std::optional<Heights::Sample> ground = data_->ground_at(place, &FieldData::consult_region);
  return ground ? std::optional(ground->normal) : std::nullopt;
}

std::span<const TerrainLayer> Field::layers() const { return data_->layers.given; }

void Field::set_layers(std::vector<TerrainLayer> layers) {
  data_->layers = with_place("Field::set_layers", [&] { return CookedLayers(std::move(layers)); });
}

std::size_t Field::add_type(PlantType type) {
  if (type_count() >= UINT16_MAX) fail("Field::add_type: there are {} types already", type_count());
  with_place(fmt::format("plant type \"{}\"", type.name),
             [&] { data_->types.emplace_back(std::move(type), data_->types); });
  data_->reaches.push_back(data_->types.back().reach);
  return type_count() - 1;
}

void Field::replace_type(std::size_t number, PlantType type) {
  with_place("Field::replace_type", [&] {
    data_->check_type(number);
    for (const Meadow& meadow : data_->meadows) {
      if (meadow.type == number) check_meadow(type, meadow.scatter);
    }
  });
  CookedType cooked = with_place(fmt::format("plant type \"{}\"", type.name),
                                 [&] { return CookedType(std::move(type), data_->types); });
  std::vector<TypeReach> reaches = data_->reaches;
  reaches[number] = cooked.reach;
  // Files are read first, and one at a time, so that a damaged one changes nothing.
  std::vector<std::pair<RegionSlot*, RegionSummary>> changed;
  for (auto& [square, slot] : data_->regions) {
    if (number >= slot.summary.plants.size() || slot.summary.plants[number] == 0) continue;
    RegionSummary& summary = changed.emplace_back(&slot, slot.summary).second;
    if (slot.region || !slot.file) continue;
    read_region(*slot.file, square, summary, layout(), reaches)
        ->summarize(data_->spacing(), summary);
  }
  data_->drop_arrivals();
  data_->types[number] = std::move(cooked);
  data_->reaches = std::move(reaches);
  for (auto& [slot, summary] : changed) {
    if (slot->region) {
      slot->region->stretch(1, data_->reaches);
      slot->region->summarize(data_->spacing(), summary);
    }
    slot->summary = std::move(summary);
  }
  for (Meadow& meadow : data_->meadows) {
    if (meadow.type == number) meadow.tiles.clear();
  }
}

std::size_t Field::type_count() const { return data_->types.size(); }

const PlantType& Field::type(std::size_t number) const {
  if (number >= type_count()) fail("Field: type {} is past the last of {}", number, type_count());
  return data_->types[number].given;
}

void Field::set_streaming(const Streaming& streaming) { data_->streaming = streaming; }

void Field::update(const DVec3& eye, bool wait) {
  if (!is_finite(eye)) fail("Field::update: the eye is not finite");
  data_->stream(eye, wait);
  data_->grow_meadows(eye);
}

void Field::load(const std::optional<Area>& area) {
  with_place("Field", [&] { check_area(area); });
  data_->load(data_->regions_in(area));
}

FieldUsage Field::usage() const {
  FieldUsage usage = {.regions = data_->regions.size()};
  for (const auto& [square, slot] : data_->regions) {
    if (!slot.region) continue;
    ++usage.resident_regions;
    usage.resident_bytes += slot.summary.bytes;
    for (const auto& [code, cell] : slot.region->cells) {
      usage.modified_cells += cell.is_modified ? 1 : 0;
    }
  }
  return usage;
}

}  // namespace spinney
