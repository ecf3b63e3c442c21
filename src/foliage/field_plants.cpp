// The part of `Field` that finds and changes plants.

#include <algorithm>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/srgb.hpp"
#include "foliage/field_data.hpp"
#include "foliage/min_distance.hpp"
#include "spinney/core/resources.hpp"

namespace spinney {
namespace {

constexpr double plant_bytes = 64;  // With its bounds.

struct CellPlant {
  Square cell;
  PackedPlant plant;
};

CellPlant place(const FieldData& field, const Plant& plant) {
  check_transform(plant.transform);
  const GroundPoint at = on_ground(plant.transform.translation);
  if (std::max(std::abs(at.x), std::abs(at.y)) > farthest_vertex * field.spacing()) {
    fail("it is too far from the origin");
  }
  if (!is_valid(plant.color)) fail("its colour is negative or not finite");
  field.check_type(plant.type);
  const Square cell = Square::holding(at, field.cell_width());
  const PackedPlant packed = pack(plant, field.origin_of(field.region_of(cell)));
  check_plant(packed, field.types.size());
  return {cell, packed};
}

void check_room(const Field& field, double more, std::string_view function) {
  if (static_cast<double>(field.plant_count()) + more > static_cast<double>(limits::plants)) {
    fail(ErrorKind::limit, "{}: there would be more than the limit of {} plants", function,
         limits::plants);
  }
}

/// Null for a stale id.
const PackedPlant* plant_named(const FieldData& field, const PlantId& id) {
  const Square square = {id.cell.x, id.cell.y};
  const Region* region = field.consult_region(field.region_of(square));
  const Cell* cell = region != nullptr ? region->find_cell(square) : nullptr;
  const bool is_there =
      cell != nullptr && cell->run.version == id.version && id.index < cell->plants.size();
  return is_there ? &cell->plants[id.index] : nullptr;
}

const PackedPlant& find_plant(const FieldData& field, const PlantId& id,
                              std::string_view function) {
  const PackedPlant* plant = plant_named(field, id);
  if (plant == nullptr) {
    fail("{}: the plant's cell has changed since this id was given, or is not of this field",
         function);
  }
  return *plant;
}

/// Gives `change` each plant in the area, with its place. What that returns takes its place, or
/// with nothing it goes. Only cells in which something changes are rebuilt.
void change_plants(
    FieldData& field, const std::optional<Area>& area,
    FunctionRef<std::optional<PackedPlant>(const PackedPlant&, const GroundPoint&)> change) {
  Edit edit(field);
  field.for_each_cell_in(area, [&](Square region, const Cell& cell) {
    std::vector<PackedPlant> left;
    bool differs = false;
    for (const PackedPlant& plant : cell.plants) {
      const GroundPoint at = on_ground(field.origin_of(region) + DVec3(plant.position));
      const std::optional<PackedPlant> changed =
          !area || holds(*area, at) ? change(plant, at) : plant;
      differs |= !changed || changed->position != plant.position || changed->type != plant.type;
      if (changed) left.push_back(*changed);
    }
    if (differs) edit.plants_of(field.square_of(region, cell)) = std::move(left);
  });
  edit.finish();
}

/// At most, of the area within so many cells.
double square_metres_of(const Area& area, std::size_t cells, double cell_width) {
  const Rectangle around = rectangle_around(area);
  const glm::dvec2 size = around.max - around.min;
  return std::fmin(size.x * size.y, static_cast<double>(cells) * cell_width * cell_width);
}

bool is_meant(const PlantFilter& filter, const PackedPlant& plant, const GroundPoint& place) {
  return filter.type.value_or(plant.type) == plant.type &&
         is_in_share(place, filter.share, filter.seed);
}

}  // namespace

bool is_in_share(const GroundPoint& place, double share, std::uint32_t seed) {
  return Random(hash_of(seed, std::llround(place.x * 1024), std::llround(place.y * 1024))).share() <
         share;
}

void check_filter(const FieldData& field, const PlantFilter& filter) {
  if (filter.type) field.check_type(*filter.type);
  if (!(filter.share >= 0 && filter.share <= 1)) {
    fail("share is {}, but must be from 0 to 1", filter.share);
  }
}

double estimate_plants(const FieldData& field, const Area& area, const Scatter& scatter) {
  constexpr double tries = 20'000;
  const std::vector<Square> cells = field.ground_cells_in(area);
  const double width = field.cell_width();
  Scatter thin = scatter;
  thin.density = std::min(scatter.density, tries / square_metres_of(area, cells.size(), width));
  double count = 0;
  for (const Square cell : cells) {
    count += static_cast<double>(scatter_plants(field, 0, thin, area, cell.area(width),
                                                field.origin_of(field.region_of(cell)))
                                     .size());
  }
  return count > 0 ? count * scatter.density / thin.density : 0;
}

void check_plants_fit(double plants, std::uint64_t max_bytes) {
  if (plants * plant_bytes <= static_cast<double>(max_bytes)) return;
  fail(
      "about {:.0f} million plants would take {:.0f} MiB, and {} MiB may be used; lower the "
      "density or the area",
      std::ceil(plants / 1e6), plants * plant_bytes / 0x1p20, max_bytes >> 20);
}

std::uint64_t Field::plant_count() const {
  std::uint64_t count = 0;
  for (const auto& [square, slot] : data_->regions) count += slot.summary.plant_count();
  return count;
}

void Field::add(std::span<const Plant> plants) {
  check_room(*this, static_cast<double>(plants.size()), "Field::add");
  std::vector<CellPlant> placed;
  placed.reserve(plants.size());
  std::set<Square> regions;
  try {
    for (const Plant& plant : plants) {
      regions.insert(data_->region_of(placed.emplace_back(place(*data_, plant)).cell));
    }
  } catch (const Error& error) {
    rethrow_at(fmt::format("Field::add: plant {}", placed.size()), error);
  }
  data_->load(std::vector(regions.begin(), regions.end()));
  Edit edit(*data_);
  for (const auto& [cell, plant] : placed) edit.plants_of(cell).push_back(plant);
  edit.finish();
}

void append_plants(std::size_t type, const Instances& instances, const DAffine& matrix,
                   std::vector<Plant>& plants) {
  if (!is_finite(matrix)) fail("the matrix is not finite");
  for (std::size_t i = 0; i < instances.count(); ++i) {
    const Decomposition parts = decompose(compose(matrix, DAffine(instances.matrix(i))));
    if (parts.inner) fail("instance {} is sheared, which a plant cannot be", i);
    plants.push_back({type, parts.outer, instances.color(i)});
  }
}

void Field::add(std::size_t type, const Instances& instances, const DAffine& field_from_instances) {
  std::vector<Plant> plants;
  with_place("Field::add", [&] { append_plants(type, instances, field_from_instances, plants); });
  add(plants);
}

std::size_t Field::paint(std::size_t type, const Area& area, const Scatter& scatter) {
  static_cast<void>(this->type(type));
  with_place("Field::paint", [&] { check_scatter(*data_, scatter); });
  load(area);
  const std::vector<Square> cells = data_->ground_cells_in(area);
  const double width = data_->cell_width();
  const double most = scatter.density * square_metres_of(area, cells.size(), width);
  check_room(*this, most, "Field::paint");
  if (most * plant_bytes > static_cast<double>(usable_memory())) {
    with_place("Field::paint",
               [&] { check_plants_fit(estimate_plants(*data_, area, scatter), usable_memory()); });
  }

  std::vector<std::vector<PackedPlant>> grown(cells.size());
  parallel_for_in_chunks(cells.size(), 8, [&](std::size_t i) {
    grown[i] = scatter_plants(*data_, type, scatter, area, cells[i].area(width),
                              data_->origin_of(data_->region_of(cells[i])));
  });
  thin_cells(*data_, type, scatter, area, cells, grown);
  Edit edit(*data_);
  std::size_t count = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::vector<PackedPlant> more = std::move(grown[i]);
    if (more.empty()) continue;
    std::vector<PackedPlant>& plants = edit.plants_of(cells[i]);
    plants.reserve(plants.size() + more.size());
    plants.insert(plants.end(), more.begin(), more.end());
    count += more.size();
  }
  edit.finish();
  return count;
}

std::size_t Field::erase(const std::optional<Area>& area, const PlantFilter& filter) {
  with_place("Field::erase", [&] { check_filter(*data_, filter); });
  load(area);
  std::size_t count = 0;
  change_plants(*data_, area, [&](const PackedPlant& plant, const GroundPoint& at) {
    const bool goes = is_meant(filter, plant, at);
    count += goes ? 1 : 0;
    return goes ? std::nullopt : std::optional(plant);
  });
  return count;
}

std::size_t Field::change_type(const std::optional<Area>& area, const PlantFilter& filter,
                               std::size_t type) {
  with_place("Field::change_type", [&] {
    check_filter(*data_, filter);
    data_->check_type(type);
  });
  load(area);
  std::size_t count = 0;
  change_plants(*data_, area, [&](PackedPlant plant, const GroundPoint& at) {
    if (plant.type != type && is_meant(filter, plant, at)) {
      plant.type = static_cast<std::uint16_t>(type);
      ++count;
    }
    return std::optional(plant);
  });
  return count;
}

void Field::reseat(const std::optional<Area>& area, Length lift) {
  if (!(std::abs(lift.in_meters()) <= 1e6)) {
    fail("Field::reseat: lift is {} m, but must be within 1000 km", lift.in_meters());
  }
  load(area);
  change_plants(*data_, area, [&](PackedPlant plant, const GroundPoint& at) {
    if (const std::optional<double> height = height_at(at)) {
      plant.position.y = static_cast<float>(*height + lift.in_meters());
    }
    return std::optional(plant);
  });
}

std::vector<PlantId> Field::find(const std::optional<Area>& area) const {
  with_place("Field::find", [&] { check_area(area); });
  std::vector<PlantId> ids;
  data_->for_each_cell_in(area, [&](Square region, const Cell& cell) {
    const Square square = data_->square_of(region, cell);
    for (std::uint32_t i = 0; i < cell.plants.size(); ++i) {
      if (!area ||
          holds(*area, on_ground(data_->origin_of(region) + DVec3(cell.plants[i].position)))) {
        ids.push_back({{square.x, square.z}, i, cell.run.version});
      }
    }
  });
  return ids;
}

bool Field::contains(const PlantId& id) const { return plant_named(*data_, id) != nullptr; }

Plant Field::plant(const PlantId& id) const {
  return unpack(find_plant(*data_, id, "Field::plant"),
                data_->origin_of(data_->region_of({id.cell.x, id.cell.y})));
}

std::optional<PlantId> Field::plant_numbered(std::uint64_t number) const {
  for (const auto& [region, slot] : data_->regions) {
    if (const std::uint64_t count = slot.summary.plant_count(); number >= count) {
      number -= count;
      continue;
    }
    const Cell& cell =
        data_->consult_region(region)->cell_numbered(static_cast<std::uint32_t>(number));
    const Square square = data_->square_of(region, cell);
    return PlantId{{square.x, square.z},
                   static_cast<std::uint32_t>(number - cell.run.first_number),
                   cell.run.version};
  }
  return std::nullopt;
}

void Field::remove(std::span<const PlantId> ids) {
  for (const PlantId& id : ids) static_cast<void>(find_plant(*data_, id, "Field::remove"));
  for (const PlantId& id : ids) data_->load(std::array{data_->region_of({id.cell.x, id.cell.y})});
  // From each cell's end, so that the other indices hold.
  std::vector<PlantId> doomed(ids.begin(), ids.end());
  std::ranges::sort(doomed, std::greater(),
                    [](const PlantId& id) { return std::tuple(id.cell.x, id.cell.y, id.index); });
  doomed.erase(std::ranges::unique(doomed).begin(), doomed.end());
  Edit edit(*data_);
  for (const PlantId& id : doomed) {
    std::vector<PackedPlant>& plants = edit.plants_of({id.cell.x, id.cell.y});
    plants.erase(plants.begin() + id.index);
  }
  edit.finish();
}

void Field::move(const PlantId& id, const Transform& transform) {
  Plant moved = unpack(find_plant(*data_, id, "Field::move"), {});
  moved.transform = transform;
  const CellPlant placed = with_place("Field::move", [&] { return place(*data_, moved); });
  data_->load(std::array{data_->region_of({id.cell.x, id.cell.y})});
  data_->load(std::array{data_->region_of(placed.cell)});
  Edit edit(*data_);
  std::vector<PackedPlant>& plants = edit.plants_of({id.cell.x, id.cell.y});
  plants.erase(plants.begin() + id.index);
  edit.plants_of(placed.cell).push_back(placed.plant);
  edit.finish();
}

}  // namespace spinney
