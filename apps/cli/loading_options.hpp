#pragma once

#include "option_group.hpp"
#include "values.hpp"

// The options that fill `LoadOptions`. They are inline, since each source file that includes CLI11
// takes long to compile.

namespace spinney::cli {

inline std::uint64_t parse_mebibytes(Text value) {
  return static_cast<std::uint64_t>(parse_count(value, 1, 1 << 30)) << 20;
}

inline void add_cache_options(CLI::App& command, CacheOptions& cache) {
  const OptionGroup group(command, "Cache");
  group.add("--cache-dir", "DIR", "Where imported models are kept (default ~/.cache/spinney)",
            [&](Text value) { cache.folder = value; });
  group.add("--cache-size", "MIB", "The most that is kept there (default 4096)",
            [&](Text value) { cache.max_bytes = parse_mebibytes(value); });
}

inline void add_limit_options(CLI::App& command, LoadOptions& loading) {
  const OptionGroup group(command, "Limits");
  loading.import_process =
      ImportProcess{"/proc/self/exe"};  // It works also where memory may not be run.
  LoadLimits& most = loading.limits;
  group.add("--time-limit", "SECONDS",
            command.get_name() == "batch" ? "For each model (default 120)"
                                          : "For loading a model (default 120)",
            [&](Text value) { most.time = seconds(parse_number(value, 1e-3, 1e9)); });
  group.add("--memory-limit", "MIB", "Likewise (default 8192, or 3/4 of the memory)",
            [&](Text value) { most.memory_bytes = parse_mebibytes(value); });
  const auto parse_total = [](Text value) {
    return static_cast<std::size_t>(parse_number(value, 1, 1e15));
  };
  group.add("--max-file", "MIB", "Of the model, and of each side file (default 16384)",
            [&](Text value) { most.file_bytes = parse_mebibytes(value); });
  group.add("--max-vertices", "N", "In the whole model (default 134217728)",
            [&, parse_total](Text value) { most.vertices = parse_total(value); });
  group.add("--max-instances", "N", "Likewise (default 67108864)",
            [&, parse_total](Text value) { most.instances = parse_total(value); });
  group.add("--max-nodes", "N", "Likewise (default 16777216)",
            [&, parse_total](Text value) { most.nodes = parse_total(value); });
  group.add("--max-keys", "N", "In all of its clips (default 134217728)",
            [&, parse_total](Text value) { most.keys = parse_total(value); });
  group.add("--max-picture", "PIXELS", "Scale textures down to this side (default and most 16384)",
            [&](Text value) { most.picture_side = parse_count(value, 1, limits::picture_side); });
  group.add("--max-texels", "N", "In all of its textures (default 2147483648)",
            [&, parse_total](Text value) { most.texels = parse_total(value); });
  group.add("--max-nesting", "N", "Of JSON, XML and FBX (default 1024, most 4096)",
            [&](Text value) { most.nesting = parse_count(value, 1, limits::nesting); });
}

inline void add_asset_root_option(CLI::App& command, LoadOptions& loading) {
  OptionGroup(command, "Import")
      .add("--asset-root", "DIR", "Read side files only under this (default: the model's folder)",
           [&](Text value) { loading.asset_root = value; });
}

inline void add_import_options(CLI::App& command, LoadOptions& loading) {
  const OptionGroup group(command, "Import");
  group.add("--scene", "NAME|INDEX", "One of the file's scenes",
            [&](Text value) { loading.scene = value; });
  group.add("--variant", "NAME|INDEX", "One of the file's material variants",
            [&](Text value) { loading.variant = value; });
  group.add("--up", "x|y|z|-x|-y|-z", "Which way is up, if the file does not say (default y)",
            [&](Text value) {
              loading.up =
                  static_cast<Axis>(parse_choice(value, {"x", "y", "z", "-x", "-y", "-z"}));
            });
  group.add("--scale", "METRES", "The length of a unit, if the file does not say (default 1)",
            [&](Text value) { loading.unit = meters(parse_number(value, 1e-12, 1e12)); });
  command
      .add_flag("--overrule", loading.overrule, "Use --up and --scale even if the file does say")
      ->group("Import");
  command
      .add_flag("--smooth-normals", loading.smooth_normals,
                "Where glTF has no normals, make smooth ones, not flat")
      ->group("Import");
  group.add_list("--package", "NAME=DIR,...", "Where a robot's package://NAME/ is",
                 [&](Text value) { loading.packages = parse_packages(value); });
  add_asset_root_option(command, loading);
  add_limit_options(command, loading);
}

inline void add_running_options(CLI::App& command, LoadOptions& loading) {
  add_cache_options(command, loading.cache);
  command
      .add_flag_callback(
          "--no-cache", [&] { loading.cache.use = CacheUse::none; }, "Neither read nor fill it")
      ->group("Cache");
  OptionGroup(command, "Running")
      .add("--threads", "N", "Worker threads (default: one for each CPU)",
           [&](Text value) { loading.threads = parse_count(value, 1, limits::threads); });
}

}  // namespace spinney::cli
