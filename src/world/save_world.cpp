#include <fmt/format.h>

#include "core/digest.hpp"
#include "foliage/field_data.hpp"
#include "image/codecs.hpp"
#include "world/keys.hpp"
#include "world/manifest.hpp"
#include "world/type_files.hpp"
#include "world/world_folder.hpp"

namespace spinney {
namespace world {
namespace {

namespace fs = std::filesystem;

class WorldWriter {
 public:
  WorldWriter(const fs::path& folder, FieldData& field) : folder_(folder), field_(field) {}

  void write(Setting setting) {
    if (!setting.wind && field_.wind.strength > 0) setting.wind = field_.wind;
    text_ = fmt::format("spinney_world = {}\nregion_count = {}\n", manifest_version,
                        field_.regions.size());
    add_keys(Keys(text_), field_.layout);
    write_setting(setting, text_);
    for (const TerrainLayer& layer : field_.layers.given) write_layer(layer);
    write_types(field_, folder_, text_);
    for (const Meadow& meadow : field_.meadows) write_meadow(meadow);
    field_.drop_arrivals();
    std::vector<RegionFile> files;
    for (const auto& [square, slot] : field_.regions) files.push_back(write_slot(square, slot));
    folder_.commit(text_);

    auto file = files.begin();
    for (auto& [square, slot] : field_.regions) {
      slot.file = *file++;
      if (!slot.region) continue;
      for (auto& [code, cell] : slot.region->cells) cell.is_modified = false;
    }
  }

 private:
  void add_file(std::string_view key, std::string_view content, std::string_view extension) {
    const std::string name = stored_name("models/", digest_of(as_bytes(content)), extension);
    text_ += fmt::format("{} = \"{}\"\n", key, folder_.store(name, content));
  }

  void write_layer(TerrainLayer layer) {
    add_keys(Keys(text_ += "\n[[layer]]\n"), layer);
    for (const auto& [key, map] : {std::pair("texture", layer.texture),
                                   {"normal_map", layer.normal_map},
                                   {"roughness_map", layer.roughness_map}}) {
      if (map) add_file(key, as_text(encode_png(map->to_image())), ".png");
    }
    if (layer.texture && layer.texture->color_space() == ColorSpace::linear) {
      text_ += "linear = true\n";
    }
  }

  void write_meadow(const Meadow& meadow) {
    Scatter scatter = meadow.scatter;
    add_keys(Keys(text_ += fmt::format("\n[[meadow]]\ntype = {}\n", meadow.type)), scatter);
    text_ += fmt::format("avoid = [{}]\n", fmt::join(scatter.avoided_layers, ", "));
    if (scatter.density_map) {
      Rectangle place = scatter.density_map->place;
      add_keys(Keys(text_), place);
      add_file("density_map", encode_pfm(scatter.density_map->shares), ".pfm");
    }
    for (Clearance& clearance : scatter.clearances) {
      Keys keys(text_ += "\n[[meadow.clearance]]\n");
      keys.add("type", clearance.type, {0, UINT16_MAX});
      keys.add("distance", clearance.distance, distance_range);
    }
    for (MeadowClearing clearing : meadow.clearings) {
      Keys keys(text_ += "\n[[meadow.clearing]]\n");
      std::visit([&](auto& area) { add_keys(keys, area); }, clearing.area);
      keys.add("share", clearing.share, share_range);
      keys.add("seed", clearing.seed);
    }
  }

  /// Returns its digest. A region that is not in memory is read whole, so no damage is passed on.
  std::uint64_t store_region(Square square, const RegionSlot& slot, const std::string& stem) {
    std::unique_ptr<Region> borrowed;
    if (slot.file) {
      const std::string name = stored_name(stem, slot.file->digest, ".region");
      if (std::error_code error; fs::equivalent(slot.file->path, folder_.path() / name, error)) {
        folder_.keep(name);
        return slot.file->digest;
      }
      if (!slot.region) {
        borrowed = read_region(*slot.file, square, slot.summary, field_.layout, field_.reaches);
      }
    }
    const std::string content =
        encode_region(borrowed ? *borrowed : *slot.region, square, field_.spacing());
    folder_.store(stored_name(stem, checksum_in(content), ".region"), content);
    return checksum_in(content);
  }

  RegionFile write_slot(Square square, const RegionSlot& slot) {
    const std::string stem = fmt::format("regions/{}_{}_", square.x, square.z);
    const std::uint64_t digest = store_region(square, slot, stem);
    const std::string name = stored_name(stem, digest, ".region");
    RegionSummary summary = slot.summary;
    text_ += fmt::format("\n[[region]]\nx = {}\nz = {}\nfile = \"{}\"\n", square.x, square.z, name);
    if (!summary.box.empty()) {
      Keys(text_).add("min", summary.box.min, {});
      Keys(text_).add("max", summary.box.max, {});
    }
    text_ += fmt::format("spacing = {}\nquads = {}\nbytes = {}\nplants = [{}]\n", summary.spacing,
                         summary.quads, summary.bytes, fmt::join(summary.plants, ", "));
    return {fs::absolute(folder_.path() / name), digest};
  }

  WorldFolder folder_;
  FieldData& field_;
  std::string text_;
};

}  // namespace
}  // namespace world

void save_world(const std::filesystem::path& folder, Field& field, const Setting& setting) {
  if (folder.empty()) fail("save_world: the folder's name is empty");
  world::WorldWriter(folder, FieldData::of(field)).write(setting);
}

}  // namespace spinney
