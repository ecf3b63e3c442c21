#pragma once

#include "option_group.hpp"
#include "values.hpp"

// The options that only `batch` has. They are inline for the reason in loading_options.hpp.

namespace spinney::cli {

inline void add_batch_options(CLI::App& command, BatchJob& batch, int& view_count) {
  command.footer(R"(Examples:
  spinney batch models -o thumbnails --size 256x256
  spinney batch @list.txt -o views --views 8 --depth depth.npy --meta meta.json
  spinney batch models -o sides --views front,right,top --format webp --shard 2/8)");
  command
      .add_option("INPUT", batch.inputs,
                  "Models, folders of them, or @list.txt with a path on each line")
      ->type_name("")
      ->required();
  const OptionGroup group(command, "Batch");
  group.add("-o,--output", "DIR", "For the pictures, report.jsonl and index.html",
            [&](Text value) { batch.folder = value; });
  group.add("--format", "png|jpg|webp|mp4", "Of the pictures (default png)", [&](Text value) {
    static_cast<void>(parse_choice(value, {"png", "jpg", "webp", "mp4"}));
    batch.format = value;
  });
  group.add("--views", "N|NAMES|AZ,EL;...",
            "N orbits all round; front,back,left,right,top,bottom; or angles",
            [&](Text value) { batch.views = parse_views(value, view_count); });
  group.add("--jobs", "N", "Models at a time (default: one for each CPU)",
            [&](Text value) { batch.workers = parse_count(value, 1, 256); });
  group.add("--shard", "I/N", "Only the I-th of N shares; 0 is the same as N",
            [&](Text value) { parse_shard(value, batch); });
  command.add_flag("--redo", batch.redo, "Also draw what an earlier run has drawn")->group("Batch");
  command
      .add_flag("--fill-cache", batch.fill_cache,
                "Write to the cache, which is otherwise only read")
      ->group("Batch");
}

}  // namespace spinney::cli
