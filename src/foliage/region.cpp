#include "foliage/region.hpp"

#include <bit>
#include <numeric>

namespace spinney {

std::uint64_t RegionSummary::plant_count() const {
  return std::accumulate(plants.begin(), plants.end(), std::uint64_t{0});
}

Cell& Region::cell_at(Square square) {
  square = square.within(heights.size());
  Cell& cell = cells[morton_code(square.x, square.z)];
  cell.square = square;
  return cell;
}

const Cell* Region::find_cell(Square square) const {
  square = square.within(heights.size());
  const auto found = cells.find(morton_code(square.x, square.z));
  return found != cells.end() ? &found->second : nullptr;
}

// A bisection of the codes, since numbers rise with them.
const Cell& Region::cell_numbered(std::uint32_t number) const {
  std::uint32_t code = 0;
  for (std::uint32_t step = std::bit_floor(cells.rbegin()->first); step > 0; step /= 2) {
    const auto next = cells.lower_bound(code + step);
    if (next != cells.end() && next->second.run.first_number <= number) code += step;
  }
  return cells.lower_bound(code)->second;
}

void Region::rebuild_tree() {
  std::erase_if(cells, [](const auto& entry) { return entry.second.plants.empty(); });
  groups.clear();
  runs.clear();
  std::uint32_t count = 0;
  for (auto& [code, cell] : cells) {
    groups.emplace_back(cell.groups.back()).first_number = cell.run.first_number = count;
    runs.push_back(cell.run);
    count += static_cast<std::uint32_t>(cell.plants.size());
  }
  build_tree_over(groups);
}

void Region::stretch(double factor, std::span<const TypeReach> types) {
  for (auto& [code, cell] : cells) {
    for (PackedPlant& plant : cell.plants) {
      plant.position = DVec3(plant.position) * DVec3(factor, 1, factor);
    }
    cell.fit(types);
  }
  rebuild_tree();
}

void Region::summarize(double spacing, RegionSummary& summary) const {
  constexpr std::size_t bookkeeping = 80;  // A map's node, and three allocations' headers.
  summary.spacing = spacing;
  summary.bytes = heights.bytes() + paint.bytes() + groups.capacity() * sizeof(PlantGroup) +
                  runs.size() * sizeof(PlantRun);
  summary.box = {};
  summary.quads = 0;
  for (const auto& [code, cell] : cells) {
    summary.bytes += sizeof(Cell) + bookkeeping + cell.plants.size() * sizeof(PackedPlant) +
                     cell.groups.size() * sizeof(PlantGroup);
  }
  if (!groups.empty()) {
    for (const float sign : {-1.0f, 1.0f}) {
      summary.box.include(groups.back().center + sign * groups.back().half_size);
    }
  }
  const int side = heights.empty() ? 0 : heights.size() / cell_side;
  for (int i = 0; i < side * side; ++i) {
    const Square cell = {i % side, i / side};
    const Heights::Node& node = heights.node(0, cell);
    if (node.quads == 0) continue;
    const Rectangle area = heights.quads_in(cell);
    summary.quads += node.quads;
    summary.box.include({area.min.x * spacing, node.min, area.min.y * spacing});
    summary.box.include({area.max.x * spacing, node.max, area.max.y * spacing});
  }
}

}  // namespace spinney
