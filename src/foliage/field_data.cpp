#include "foliage/field_data.hpp"

#include "core/fail.hpp"

namespace spinney {
namespace {

/// With room for plants that rounding has left just outside their cells.
Rectangle reach_of(const Area& area, double spacing) {
  const Rectangle rectangle = rectangle_around(area);
  return {rectangle.min - spacing / 16, rectangle.max + spacing / 16};
}

}  // namespace

Box FieldData::box_of(Square region, const RegionSummary& summary) const {
  if (summary.box.empty()) return {};
  const DVec3 stretch(spacing() / summary.spacing, 1, spacing() / summary.spacing);
  return {origin_of(region) + summary.box.min * stretch,
          origin_of(region) + summary.box.max * stretch};
}

const Region* FieldData::find_region(Square region) const {
  const auto found = regions.find(region);
  return found != regions.end() ? found->second.region.get() : nullptr;
}

std::optional<Heights::Sample> FieldData::ground_at(const GroundPoint& place,
                                                    RegionGetter get) const {
  if (!(glm::length(place) < 2 * farthest_vertex * spacing())) return std::nullopt;
  const Square square = Square::holding(place, region_width());
  const Region* region = (this->*get)(square);
  if (region == nullptr) return std::nullopt;
  return region->heights.sample((place - on_ground(origin_of(square))) / spacing(), spacing());
}

void FieldData::check_type(std::size_t type) const {
  if (type >= types.size()) fail("type {} is past the last of {}", type, types.size());
}

std::vector<Square> FieldData::ground_cells_in(Square region, const Rectangle& area) const {
  std::vector<Square> cells;
  const Heights& heights = find_region(region)->heights;
  if (heights.empty()) return cells;
  const int side = layout.region_size / cell_side;
  const GroundPoint corner = GroundPoint(region.x, region.z) * static_cast<double>(side);
  const auto inside = [&](const GroundPoint& at) {
    return glm::clamp(at / cell_width() - corner, 0.0, side - 0.5);
  };
  for_each_square({inside(area.min), inside(area.max)}, 1, [&](Square cell) {
    if (heights.node(0, cell).quads > 0) cells.push_back(square_of(region, cell));
  });
  return cells;
}

std::vector<Square> FieldData::ground_cells_in(const Area& area) const {
  std::vector<Square> cells;
  for (const Square region : regions_in(area)) {
    const std::vector<Square> own = ground_cells_in(region, rectangle_around(area));
    cells.insert(cells.end(), own.begin(), own.end());
  }
  return cells;
}

std::vector<Square> FieldData::regions_in(const std::optional<Area>& area) const {
  const Rectangle reach =
      area ? reach_of(*area, spacing()) : Rectangle{GroundPoint(-INFINITY), GroundPoint(INFINITY)};
  const Square first = Square::holding(reach.min, region_width());
  const Square last = Square::holding(reach.max, region_width());
  std::vector<Square> squares;
  for (auto slot = regions.lower_bound(first); slot != regions.end() && slot->first.x <= last.x;
       ++slot) {
    if (slot->first.z >= first.z && slot->first.z <= last.z) squares.push_back(slot->first);
  }
  return squares;
}

void FieldData::for_each_cell_in(const std::optional<Area>& area,
                                 FunctionRef<void(Square, const Cell&)> visit) const {
  for (const Square square : regions_in(area)) {
    const Region* region = consult_region(square);
    if (region == nullptr) continue;
    if (!area) {
      for (const auto& [code, cell] : region->cells) visit(square, cell);
      continue;
    }
    const Rectangle reach = reach_of(*area, spacing());
    const Rectangle own = square.area(region_width());
    const double inset = spacing() / 2;
    const auto inside = [&](const GroundPoint& place) {
      return glm::clamp(place, own.min + inset, own.max - inset);
    };
    for_each_square({inside(reach.min), inside(reach.max)}, cell_width(), [&](Square place) {
      if (const Cell* cell = region->find_cell(place)) visit(square, *cell);
    });
  }
}

}  // namespace spinney
