#include "foliage/region_file.hpp"

#include <algorithm>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/system/read_file.hpp"

namespace spinney {
namespace {

constexpr std::string_view magic = "\x89SPNR\r\n\x1a";
constexpr std::uint64_t version = 2;  // Version 1 has no paint.

struct Header {
  std::uint64_t version;
  std::uint64_t checksum;  ///< Of all that follows it.
  Square square;
  std::int32_t size;
  std::uint32_t cell_count;
  double spacing;
  std::uint64_t height_count;
};
constexpr std::size_t checked_from = magic.size() + 2 * sizeof(std::uint64_t);

struct CellHeader {
  Square square;
  std::uint32_t plant_count;
};

struct PaintHeader {
  Square square;
  std::uint32_t layers;  ///< A bit for each whose plane follows.
};

class Reader {
 public:
  explicit Reader(Bytes bytes) : rest_(bytes) {}

  template <class Value>
  std::vector<Value> list(std::size_t count) {
    if (count > rest_.size() / sizeof(Value)) fail("it is truncated");
    std::vector<Value> values(count);
    std::ranges::copy(rest_.first(count * sizeof(Value)),
                      std::as_writable_bytes(std::span(values)).begin());
    rest_ = rest_.subspan(count * sizeof(Value));
    return values;
  }

  template <class Value>
  Value one() {
    return list<Value>(1)[0];
  }

  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

 private:
  Bytes rest_;
};

void read_cells(Reader& reader, const Header& header, std::span<const TypeReach> types,
                Region& region, std::vector<std::uint32_t>& counts) {
  for (std::uint32_t i = 0; i < header.cell_count; ++i) {
    const auto [square, count] = reader.one<CellHeader>();
    Cell& cell = region.cell_at(square);
    if (cell.square != square || !cell.plants.empty()) fail("cell {} is out of place", i);
    cell.plants = reader.list<PackedPlant>(count);
    for (const PackedPlant& plant : cell.plants) {
      check_plant(plant, types.size());
      ++counts[plant.type];
    }
  }
}

void read_paint(Reader& reader, Region& region) {
  const auto count = reader.one<std::uint32_t>();
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto [square, layers] = reader.one<PaintHeader>();
    if (square != square.within(region.heights.size()) || region.paint.find(square) != nullptr ||
        layers == 0 || layers >> max_terrain_layers != 0) {
      fail("tile {} of its paint is out of place", i);
    }
    PaintTile tile = {square};
    std::vector<int> sums(PaintTile::size.area());
    for (std::size_t layer = 0; layer < tile.planes.size(); ++layer) {
      if ((layers >> layer & 1) == 0) continue;
      tile.planes[layer] = reader.list<std::uint8_t>(sums.size());
      std::ranges::transform(sums, tile.planes[layer], sums.begin(), std::plus());
    }
    if (std::ranges::max(sums) > 255) fail("tile {} of its paint has too much weight", i);
    region.paint.put(std::move(tile));
  }
}

std::unique_ptr<Region> decode(Bytes bytes, const RegionFile& file, Square square,
                               const RegionSummary& summary, const FieldLayout& layout,
                               std::span<const TypeReach> types) {
  Reader reader(bytes.subspan(magic.size()));
  const auto header = reader.one<Header>();
  if (digest_of(bytes.subspan(checked_from)) != header.checksum) fail("its checksum is wrong");
  if (header.checksum != file.digest || header.square != square ||
      header.size != layout.region_size) {
    fail("it is not the file that the manifest describes");
  }
  if (!(header.spacing >= 1e-3 && header.spacing <= 1e4)) fail("its spacing is {}", header.spacing);
  auto region = std::make_unique<Region>(header.size);
  if (header.height_count > 0) {
    std::vector<float> heights = reader.list<float>(header.height_count);
    if (heights.size() != Size{header.size + 3, header.size + 3}.area() || !are_heights(heights)) {
      fail("its heights are out of range");
    }
    region->heights = Heights(header.size, std::move(heights));
  }
  std::vector<std::uint32_t> counts(types.size());
  std::vector<std::uint32_t> expected = summary.plants;
  expected.resize(counts.size());
  read_cells(reader, header, types, *region, counts);
  if (header.version > 1) read_paint(reader, *region);
  if (!reader.is_at_end()) fail("there are bytes after its end");
  if (counts != expected) fail("it does not hold the plants that the manifest counts");
  region->stretch(layout.spacing.in_meters() / header.spacing, types);
  return region;
}

}  // namespace

void check_plant(const PackedPlant& plant, std::size_t type_count) {
  constexpr float largest = 1e9f;
  if (plant.type >= type_count) fail("type {} is past the last of {}", plant.type, type_count);
  const auto is_modest = [](const Vec3& vector) {
    return glm::all(glm::lessThan(glm::abs(vector), Vec3(largest)));
  };
  if (!is_modest(plant.position) || !is_modest(plant.scale) ||
      !(std::abs(glm::dot(plant.rotation, plant.rotation) - 1) < 1e-5f)) {
    fail("a plant's transform is out of range");
  }
}

std::string encode_region(const Region& region, Square square, double spacing) {
  std::string file(magic);
  const auto append = [&](auto values) { file += as_text(std::as_bytes(values)); };
  const Header header = {version,
                         0,
                         square,
                         region.heights.size(),
                         static_cast<std::uint32_t>(region.cells.size()),
                         spacing,
                         region.heights.values().size()};
  append(std::span(&header, 1));
  append(region.heights.values());
  for (const auto& [code, cell] : region.cells) {
    const CellHeader own = {cell.square, static_cast<std::uint32_t>(cell.plants.size())};
    append(std::span(&own, 1));
    append(std::span(cell.plants));
  }
  const auto tile_count = static_cast<std::uint32_t>(region.paint.tiles().size());
  append(std::span(&tile_count, 1));
  for (const auto& [code, tile] : region.paint.tiles()) {
    PaintHeader own = {tile.square, 0};
    for (std::size_t layer = 0; layer < tile.planes.size(); ++layer) {
      own.layers |= tile.planes[layer].empty() ? 0 : 1u << layer;
    }
    append(std::span(&own, 1));
    for (const std::vector<std::uint8_t>& plane : tile.planes) append(std::span(plane));
  }
  const std::uint64_t checksum = digest_of(as_bytes(file).subspan(checked_from));
  std::memcpy(&file[checked_from - sizeof checksum], &checksum, sizeof checksum);
  return file;
}

std::uint64_t checksum_in(std::string_view encoded) {
  return read_unaligned<std::uint64_t>(as_bytes(encoded).data() + checked_from -
                                       sizeof(std::uint64_t));
}

std::unique_ptr<Region> read_region(const RegionFile& file, Square square,
                                    const RegionSummary& summary, const FieldLayout& layout,
                                    std::span<const TypeReach> types) {
  return with_file(file.path.string(), [&] {
    const SharedBytes content = read_file(file.path);
    const Bytes bytes = content.bytes;
    if (bytes.size() < checked_from || !as_text(bytes).starts_with(magic)) {
      fail("the region is damaged: it does not start as one");
    }
    if (const auto given = read_unaligned<std::uint64_t>(bytes.data() + magic.size());
        given < 1 || given > version) {
      fail("this is a region of version {}, and this Spinney reads versions 1 to {}", given,
           version);
    }
    return with_place("the region is damaged",
                      [&] { return decode(bytes, file, square, summary, layout, types); });
  });
}

}  // namespace spinney
