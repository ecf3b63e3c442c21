// The part of `Field` that paints the ground's layers.

#include <algorithm>
#include <numeric>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "foliage/field_data.hpp"
#include "spinney/core/resources.hpp"

namespace spinney {
namespace {

constexpr double farthest_paint = 1e15;

/// Of each layer at one point, from 0 to 255.
using PointWeights = std::array<int, max_terrain_layers>;
using Repaint = FunctionRef<void(Square cell, const GroundPoint& place, PointWeights& weights)>;

bool is_near_origin(const GroundPoint& place) {
  return std::abs(place.x) <= farthest_paint && std::abs(place.y) <= farthest_paint;
}

/// Empty if nothing changes.
std::optional<PaintTile> repainted(const FieldData& field, Square cell, Repaint repaint) {
  const Square own = cell.within(field.layout.region_size);
  const PaintTile* old = field.find_region(field.region_of(cell))->paint.find(own);
  PaintTile tile = old != nullptr ? *old : PaintTile{own};
  const double step = field.cell_width() / PaintTile::side;
  const GroundPoint corner = GroundPoint(cell.x, cell.z) * double{PaintTile::side};
  bool differs = false;
  for (int z = 0; z <= PaintTile::side; ++z) {
    for (int x = 0; x <= PaintTile::side; ++x) {
      const std::size_t point = PaintTile::size.index(x, z);
      PointWeights before{};
      for (std::size_t layer = 0; layer < before.size(); ++layer) {
        if (!tile.planes[layer].empty()) before[layer] = tile.planes[layer][point];
      }
      PointWeights after = before;
      // From whole numbers, so that two tiles agree on the edge that they share.
      repaint(cell, (corner + GroundPoint(x, z)) * step, after);
      for (std::size_t layer = 0; layer < after.size(); ++layer) {
        if (after[layer] == before[layer]) continue;
        tile.planes[layer].resize(PaintTile::size.area());
        tile.planes[layer][point] = static_cast<std::uint8_t>(after[layer]);
        differs = true;
      }
    }
  }
  for (std::vector<std::uint8_t>& plane : tile.planes) {
    const bool is_blank = std::ranges::all_of(plane, [](int weight) { return weight == 0; });
    if (is_blank) plane = std::vector<std::uint8_t>();
  }
  return differs ? std::optional(std::move(tile)) : std::nullopt;
}

/// The cells' regions must be in memory.
void repaint_cells(FieldData& field, std::span<const Square> cells, Repaint repaint) {
  std::vector<std::optional<PaintTile>> tiles(cells.size());
  // Only what is made can be counted, since most of a splat map may be blank.
  const std::uint64_t max_bytes = usable_memory();
  std::atomic<std::uint64_t> bytes = 0;
  parallel_for(cells.size(), [&](std::size_t i) {
    std::optional<PaintTile> tile = repainted(field, cells[i], repaint);
    if (tile && bytes.fetch_add(tile->bytes()) + tile->bytes() > max_bytes) {
      fail(ErrorKind::limit,
           "the paint would take more than the {} MiB that may be used; paint less of the ground",
           max_bytes >> 20);
    }
    tiles[i] = std::move(tile);
  });
  Edit edit(field);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (std::optional<PaintTile>& tile = tiles[i]) edit.put_paint(cells[i], std::move(*tile));
  }
  edit.finish();
}

struct StrokeSegment {
  GroundPoint from;
  GroundPoint to;

  [[nodiscard]] double distance_to(const GroundPoint& place) const {
    const glm::dvec2 way = to - from;
    const double along = glm::dot(place - from, way) / std::max(glm::dot(way, way), 1e-30);
    return glm::distance(place, from + way * std::clamp(along, 0.0, 1.0));
  }
  [[nodiscard]] bool may_reach(const Rectangle& area, double reach) const {
    return distance_to((area.min + area.max) / 2.0) <=
           reach + glm::distance(area.min, area.max) / 2;
  }
};

/// For each cell with ground, the segments that may come within `reach` of it. It loads the regions
/// along the line, and not all that the line's bounds hold.
std::map<Square, std::vector<StrokeSegment>> segments_by_cell(FieldData& field,
                                                              std::span<const GroundPoint> points,
                                                              double reach) {
  std::map<Square, std::vector<StrokeSegment>> cells;
  for (std::size_t i = 0; i + 1 < std::max<std::size_t>(points.size(), 2); ++i) {
    const StrokeSegment segment = {points[i], points[std::min(i + 1, points.size() - 1)]};
    const Rectangle around = {glm::min(segment.from, segment.to) - reach,
                              glm::max(segment.from, segment.to) + reach};
    for (const Square region : field.regions_in(around)) {
      if (!segment.may_reach(region.area(field.region_width()), reach)) continue;
      field.load({&region, 1});
      for (const Square cell : field.ground_cells_in(region, around)) {
        if (segment.may_reach(cell.area(field.cell_width()), reach)) cells[cell].push_back(segment);
      }
    }
  }
  return cells;
}

void check_stroke(const BrushStroke& stroke) {
  if (stroke.points.empty()) fail("the stroke has no points");
  if (!std::ranges::all_of(stroke.points, is_near_origin)) {
    fail("a point of the stroke is not finite, or is too far from the origin");
  }
  if (const double radius = stroke.radius.in_meters(); !(radius > 0 && radius <= 1e9)) {
    fail("radius is {} m, but must be above 0 and at most 1e9", radius);
  }
  for (const auto& [name, share] :
       {std::pair("softness", stroke.softness), {"strength", stroke.strength}}) {
    if (!(share >= 0 && share <= 1)) fail("{} is {}, but must be from 0 to 1", name, share);
  }
}

/// Without a layer, toward no paint.
void draw_stroke(FieldData& field, std::optional<std::size_t> layer, const BrushStroke& stroke) {
  // An edge is at least one step of the lattice wide, or it would show the steps.
  const double soft = stroke.radius.in_meters() * stroke.softness;
  const double edge = std::max(soft, field.cell_width() / PaintTile::side);
  const double reach = stroke.radius.in_meters() + (edge - soft) / 2;
  const auto segments = segments_by_cell(field, stroke.points, reach);
  std::vector<Square> cells;
  cells.reserve(segments.size());
  for (const auto& [cell, near] : segments) cells.push_back(cell);
  repaint_cells(field, cells, [&](Square cell, const GroundPoint& place, PointWeights& weights) {
    double distance = reach;
    for (const StrokeSegment& segment : segments.at(cell)) {
      distance = std::min(distance, segment.distance_to(place));
    }
    const double cover = stroke.strength * glm::smoothstep(0.0, edge, reach - distance);
    if (cover < 0.5 / 255) return;
    // Rounded toward the goal, so that weak strokes reach it in the end.
    const int unpainted = 255 - std::reduce(weights.begin(), weights.end());
    for (int& weight : weights) weight = static_cast<int>(weight * (1 - cover));
    if (!layer) return;
    weights[*layer] += 255 - static_cast<int>(unpainted * (1 - cover)) -
                       std::reduce(weights.begin(), weights.end());
  });
}

/// Bilinear between the centres of pixels. `at` is in pixels.
glm::dvec4 channels_at(const Image& image, const glm::dvec2& at) {
  const glm::ivec2 last(image.size.width - 1, image.size.height - 1);
  const glm::dvec2 place = glm::clamp(at - 0.5, glm::dvec2(0), glm::dvec2(last));
  const glm::ivec2 low = place;
  const glm::ivec2 high = glm::min(low + 1, last);
  const glm::dvec2 way = place - glm::dvec2(low);
  const auto pixel = [&](int x, int y) {
    const auto [red, green, blue, alpha] = image.at(x, y);
    return glm::dvec4(red, green, blue, alpha);
  };
  return glm::mix(glm::mix(pixel(low.x, low.y), pixel(high.x, low.y), way.x),
                  glm::mix(pixel(low.x, high.y), pixel(high.x, high.y), way.x), way.y);
}

/// The mean over a square of `step` metres, so that a fine map loses no thin line.
glm::dvec4 splat_at(const SplatMap& map, const GroundPoint& place, double step) {
  const glm::dvec2 per_metre =
      glm::dvec2(map.weights.size.width, map.weights.size.height) / (map.place.max - map.place.min);
  const glm::ivec2 taps = glm::clamp(glm::ceil(per_metre * step - 1e-3), 1.0, 16.0);
  glm::dvec4 sum(0);
  for (int z = 0; z < taps.y; ++z) {
    for (int x = 0; x < taps.x; ++x) {
      const glm::dvec2 offset = ((glm::dvec2(x, z) + 0.5) / glm::dvec2(taps) - 0.5) * step;
      sum += channels_at(map.weights, (place + offset - map.place.min) * per_metre);
    }
  }
  return sum / static_cast<double>(taps.x * taps.y);
}

/// Scales them down to a sum of `room`, if they pass it.
void fit_into(PointWeights& weights, int room) {
  int sum = std::reduce(weights.begin(), weights.end());
  for (int& weight : weights) {
    if (sum <= room) return;
    const int scaled = weight * room / sum;
    sum -= weight;
    room -= scaled;
    weight = scaled;
  }
}

void check_channels(const FieldData& field, std::span<const std::size_t> layers) {
  if (layers.empty() || layers.size() > 4) {
    fail("the map has {} layers, but must have from 1 to 4", layers.size());
  }
  for (const std::size_t layer : layers) field.check_layer(layer);
}

void check_splat_map(const FieldData& field, const SplatMap& map) {
  const Size size = map.weights.size;
  if (size.width < 1 || size.height < 1 || size.area() != map.weights.pixels.size()) {
    fail("{}x{} weights are not {} pixels", size.width, size.height, map.weights.pixels.size());
  }
  if (!is_near_origin(map.place.min) || !is_near_origin(map.place.max) ||
      glm::any(glm::lessThan(map.place.max - map.place.min, glm::dvec2(1e-6)))) {
    fail("the map's place must be finite, and have a width and a depth");
  }
  check_channels(field, map.layers);
}

}  // namespace

void FieldData::check_layer(std::size_t layer) const {
  if (layer >= layers.given.size()) {
    fail("layer {} is past the last of {}", layer, layers.given.size());
  }
}

double FieldData::paint_at(std::size_t layer, const GroundPoint& place, RegionGetter get) const {
  if (!(glm::length(place) < 2 * farthest_vertex * spacing())) return 0;
  // On the far edge of the ground, only the cell before has a tile.
  const Square first = Square::holding(place - spacing() / 1024, cell_width());
  const Square last = Square::holding(place, cell_width());
  for (int z = last.z; z >= first.z; --z) {
    for (int x = last.x; x >= first.x; --x) {
      const Region* region = (this->*get)(region_of({x, z}));
      if (region == nullptr) continue;
      if (const PaintTile* tile = region->paint.find(Square{x, z}.within(layout.region_size))) {
        return tile->weight_at(layer, place / cell_width() - GroundPoint(x, z));
      }
    }
  }
  return 0;
}

void Field::paint_ground(std::size_t layer, const BrushStroke& stroke) {
  with_place("Field::paint_ground", [&] {
    data_->check_layer(layer);
    check_stroke(stroke);
  });
  draw_stroke(*data_, layer, stroke);
}

void Field::paint_ground(const SplatMap& map) {
  with_place("Field::paint_ground", [&] { check_splat_map(*data_, map); });
  const double step = data_->cell_width() / PaintTile::side;
  const Rectangle around = {map.place.min - step, map.place.max + step};
  load(around);
  repaint_cells(*data_, data_->ground_cells_in(around),
                [&](Square, const GroundPoint& place, PointWeights& weights) {
                  if (distance_to(map.place, place) > step / 1024) return;
                  const glm::ivec4 channels = splat_at(map, place, step) + 0.5;
                  PointWeights given{};
                  for (std::size_t i = 0; i < map.layers.size(); ++i) {
                    given[map.layers[i]] += channels[static_cast<int>(i)];
                    weights[map.layers[i]] = 0;
                  }
                  fit_into(given, 255);
                  fit_into(weights, 255 - std::reduce(given.begin(), given.end()));
                  std::ranges::transform(weights, given, weights.begin(), std::plus());
                });
}

void Field::unpaint_ground(const std::optional<BrushStroke>& stroke) {
  if (stroke) {
    with_place("Field::unpaint_ground", [&] { check_stroke(*stroke); });
    draw_stroke(*data_, std::nullopt, *stroke);
    return;
  }
  load();
  std::vector<Square> cells;
  for (const auto& [square, slot] : data_->regions) {
    for (const auto& [code, tile] : slot.region->paint.tiles()) {
      cells.push_back(data_->square_of(square, tile.square));
    }
  }
  Edit edit(*data_);
  for (const Square cell : cells) edit.put_paint(cell, {});
  edit.finish();
}

double Field::paint_at(std::size_t layer, const GroundPoint& place) const {
  with_place("Field::paint_at", [&] { data_->check_layer(layer); });
  return data_->paint_at(layer, place, &FieldData::consult_region);
}

SplatMap Field::copy_paint(const Rectangle& area, std::vector<std::size_t> layers) const {
  const double step = data_->cell_width() / PaintTile::side;
  const GroundPoint first = glm::floor(area.min / step);
  const GroundPoint last = glm::ceil(area.max / step);
  const Size size = with_place("Field::copy_paint", [&] {
    check_area(area);
    check_channels(*data_, layers);
    if (!is_near_origin(first) || !is_near_origin(last)) {
      fail("the area is too far from the origin");
    }
    const glm::i64vec2 sides = last - first + 1.0;
    return limits::checked_picture_size(sides.x, sides.y);
  });
  SplatMap map = {Image(size), {(first - 0.5) * step, (last + 0.5) * step}, std::move(layers)};
  parallel_for_in_chunks(static_cast<std::size_t>(size.height), 64, [&](std::size_t row) {
    for (int x = 0; x < size.width; ++x) {
      std::array<std::uint8_t, 4> channels{};
      for (std::size_t i = 0; i < map.layers.size(); ++i) {
        const GroundPoint place = (first + GroundPoint(x, row)) * step;
        channels[i] = static_cast<std::uint8_t>(
            std::lround(255 * data_->paint_at(map.layers[i], place, &FieldData::consult_region)));
      }
      map.weights.at(x, static_cast<int>(row)) = {channels[0], channels[1], channels[2],
                                                  channels[3]};
    }
  });
  return map;
}

}  // namespace spinney
