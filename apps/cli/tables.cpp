#include "tables.hpp"

#include <fmt/core.h>

namespace spinney::cli {

std::string to_table(const SubjectInfo& info) {
  std::string table;
  std::size_t index = 0;
  const auto add_row = [&](std::string_view heading, const auto& value) {
    table += fmt::format("{:<12}{}\n", heading, value);
    index = heading.empty() ? index + 1 : 0;
  };
  const auto add_item = [&](std::string_view name, std::string_view detail) {
    add_row("", fmt::format("{}: {}{}", index, name.empty() ? "unnamed" : one_line(name),
                            detail.empty() ? "" : fmt::format(" ({})", detail)));
  };
  const auto point = [](const DVec3& at) {
    return fmt::format("({:.7g}, {:.7g}, {:.7g})", at.x, at.y, at.z);
  };
  add_row("triangles", info.triangles);
  if (const auto& world = info.world) {
    add_row("plants", world->plants);
    add_row("types", world->plant_types.size());
    for (const std::string& type : world->plant_types) {
      add_item(type, fmt::format("{} levels", world->level_counts[index]));
    }
    add_row("regions", world->regions);
  }
  if (const auto& effect = info.effect) {
    add_row("emitters", effect->emitters);
    add_row("particles",
            fmt::format("{} at {:.3g} s", effect->particles, effect->time.in_seconds()));
  }
  const DVec3 size = info.bounds.size();
  add_row("size", fmt::format("{:.4g} x {:.4g} x {:.4g} m", size.x, size.y, size.z));
  add_row("bounds", point(info.bounds.min) + " to " + point(info.bounds.max));
  add_row("materials", info.materials);
  add_row("textures", info.textures);
  add_row("lights", info.lights);
  add_row("cameras", info.cameras.size());
  for (const auto& [name, projection] : info.cameras) add_item(name, projection);
  add_row("animations", info.clips.size());
  for (const auto& [name, length] : info.clips) {
    add_item(name, fmt::format("{:.3g} s", length.in_seconds()));
  }
  if (!info.joints.empty()) add_row("joints", info.joints.size());
  for (const JointState& joint : info.joints) {
    std::string detail = fmt::format("{} at {:.4g}", name_of(joint.type), joint.value);
    if (joint.lower && joint.upper) {
      detail += fmt::format(", from {:.4g} to {:.4g}", *joint.lower, *joint.upper);
    }
    add_item(joint.name, joint.is_mimic ? detail + ", mimic" : detail);
  }
  add_row("scenes", info.scenes.size());
  for (const std::string& name : info.scenes) add_item(name, "");
  add_row("variants", info.variants.size());
  for (const std::string& name : info.variants) add_item(name, "");
  add_row("loaded in",
          fmt::format("{:.1f} ms{}", info.load_ms, info.is_from_cache ? ", from the cache" : ""));
  return table;
}

std::string to_table(const BenchResult& result) {
  double total_ms = 0;
  double serial_ms = 0;
  for (const StageCost& stage : result.stages) {
    total_ms += stage.milliseconds;
    if (!stage.is_parallel) serial_ms += stage.milliseconds;
  }
  std::string text = fmt::format(
      "median frame   {:.2f} ms\nfastest frame  {:.2f} ms\nfirst frame    {:.2f} ms\n"
      "loading        {:.2f} ms\npeak memory    {:.1f} MiB\n\n{:<16} {:>10} {:>7}\n",
      result.median_ms, result.min_ms, result.first_frame_ms, result.load_ms, result.peak_mib,
      "stage", "thread ms", "share");
  for (const StageCost& stage : result.stages) {
    text += fmt::format("{:<16} {:>10.3f} {:>6.1f}%", stage.name, stage.milliseconds,
                        100 * stage.milliseconds / total_ms);
    if (!stage.counted.empty()) text += fmt::format(" {:>11} {}", stage.count, stage.counted);
    text += '\n';
  }
  // A device's stages are not measured, and so neither is their share.
  if (serial_ms == total_ms) return text;
  return text + fmt::format("serial share     {:.2f}%\n", 100 * serial_ms / total_ms);
}

std::string to_table(const CacheInfo& info) {
  return fmt::format("folder   {}\nentries  {}\nsize     {:.1f} of at most {} MiB\n",
                     one_line(info.folder.string()), info.entries,
                     static_cast<double>(info.bytes) / 0x1p20, info.max_bytes >> 20);
}

std::string to_table(std::span<const VulkanDevice> devices) {
  std::string text;
  for (const VulkanDevice& device : devices) {
    text +=
        fmt::format("{}: {}: {}, {} MiB, {}{}\n", &device - devices.data(), one_line(device.name),
                    name_of(device.kind), device.memory_bytes >> 20, one_line(device.driver),
                    device.lack.empty() ? "" : "; it lacks " + device.lack);
  }
  return devices.empty() ? "There is no Vulkan device.\n" : text;
}

}  // namespace spinney::cli
