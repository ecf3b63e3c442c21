#include "foliage/field_data.hpp"
#include "formats/common/budget.hpp"
#include "image/codecs.hpp"
#include "spinney/image/image_files.hpp"
#include "world/keys.hpp"
#include "world/stored_files.hpp"
#include "world/type_files.hpp"

namespace spinney {
namespace world {
namespace {

namespace fs = std::filesystem;

class WorldReader {
 public:
  WorldReader(const Toml& root, fs::path folder, const LoadLimits& limits)
      : root_(root), files_{std::move(folder), limits} {}

  World read() {
    FieldLayout layout;
    add_keys(Keys(root_), layout);
    World world = {Field(layout), read_setting(root_, 0)};
    std::vector<TerrainLayer> layers;
    for (const Toml& table : root_["layer"].items()) layers.push_back(read_layer(table));
    world.field.set_layers(std::move(layers));
    read_types(root_, files_, world.field);
    for (const Toml& table : root_["meadow"].items()) read_meadow(table, world.field);
    for (const Toml& table : root_["region"].items()) read_slot(table, FieldData::of(world.field));
    if (const Toml& count = root_.required("region_count");
        count.number() != static_cast<double>(world.field.usage().regions)) {
      fail("{}: the manifest has {}, so it is truncated or damaged", count.place(),
           world.field.usage().regions);
    }
    root_.refuse_unknown_keys();
    return world;
  }

 private:
  [[nodiscard]] TerrainLayer read_layer(const Toml& table) const {
    TerrainLayer layer;
    add_keys(Keys(table), layer);
    bool is_linear = false;
    Keys(table).add("linear", is_linear);
    layer.texture =
        read_picture(table["texture"], is_linear ? ColorSpace::linear : ColorSpace::srgb);
    layer.normal_map = read_picture(table["normal_map"], ColorSpace::linear);
    layer.roughness_map = read_picture(table["roughness_map"], ColorSpace::linear);
    return layer;
  }

  [[nodiscard]] std::optional<Texture> read_picture(const Toml& name, ColorSpace space) const {
    if (!name) return std::nullopt;
    return files_.read(
        name, [&](const SharedBytes& file) { return Texture(decode_image(file.bytes), space); });
  }

  static MeadowClearing read_meadow_clearing(const Toml& table) {
    const std::optional<Area> area = read_area(table);
    if (!area) fail("{}: it has no area", table.place());
    MeadowClearing clearing = {*area};
    Keys(table).add("share", clearing.share, share_range);
    Keys(table).add("seed", clearing.seed);
    return clearing;
  }

  void read_meadow(const Toml& table, Field& field) const {
    Scatter scatter;
    add_keys(Keys(table), scatter);
    std::uint32_t type = 0;
    Keys(table).add("type", type);
    if (const Toml& name = table["density_map"]) {
      DensityMap map = {files_.read(
          name, [](const SharedBytes& file) { return decode_grey_picture(file.bytes); })};
      add_keys(Keys(table), map.place);
      scatter.density_map = std::make_shared<DensityMap>(std::move(map));
    }
    for (const Toml& given : table["clearance"].items()) {
      Clearance& clearance = scatter.clearances.emplace_back();
      Keys(given).add("type", clearance.type, {0, UINT16_MAX});
      Keys(given).add("distance", clearance.distance, distance_range);
    }
    with_place(table.place(), [&] { field.add_meadow(type, scatter); });
    // Past the checks of `add_meadow`, since the layers may have become fewer after it was added.
    Meadow& meadow = FieldData::of(field).meadows.back();
    for (const Toml& layer : table["avoid"].items()) {
      meadow.scatter.avoided_layers.push_back(layer_number(layer, max_terrain_layers));
    }
    for (const Toml& clearing : table["clearing"].items()) {
      meadow.clearings.push_back(read_meadow_clearing(clearing));
    }
  }

  void read_slot(const Toml& table, FieldData& field) const {
    Keys keys(table);
    const double farthest = farthest_vertex / field.layout.region_size;
    Square square;
    keys.add("x", square.x, {-farthest, farthest});
    keys.add("z", square.z, {-farthest, farthest});
    RegionSlot& slot = field.regions[square];
    slot.file = files_.file_of(table.required("file"));
    RegionSummary& summary = slot.summary;
    for (const char* key : {"spacing", "quads", "bytes"}) static_cast<void>(table.required(key));
    keys.add("spacing", summary.spacing, {1e-3, 1e4});
    keys.add("quads", summary.quads, {0, 0x1p24});
    keys.add("bytes", summary.bytes, {0, 0x1p40});
    keys.add("min", summary.box.min, {});
    keys.add("max", summary.box.max, {});
    for (const Toml& count : table.required("plants").items()) {
      if (!(count.number() >= 0 && count.number() <= 0x1p31) ||
          summary.plants.size() == field.types.size()) {
        count.fail_expecting("a count for each type");
      }
      summary.plants.push_back(static_cast<std::uint32_t>(count.number()));
    }
  }

  const Toml& root_;
  StoredFiles files_;
};

}  // namespace
}  // namespace world

World load_world(const std::filesystem::path& folder, const LoadOptions& options) {
  const std::filesystem::path path =
      folder.filename() == world::manifest_name ? folder : folder / world::manifest_name;
  World loaded;
  run_load(path.string(), options, [&] {
    loaded = world::WorldReader(world::read_manifest(path),
                                std::filesystem::absolute(path).parent_path(), options.limits)
                 .read();
  });
  return loaded;
}

}  // namespace spinney
