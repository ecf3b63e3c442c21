#pragma once

#include <variant>

#include "common/program.hpp"

namespace spinney::cli {

using app::UsageError;

struct Info {
  RenderJob job;
  bool json = false;
};

struct Bench {
  RenderJob job;
  int frames = 10;
  bool json = false;
};

struct Demo {
  GrowJob growing;
  RenderJob job;
};

struct View {
  RenderJob job;
  bool may_choose_backend = false;
  std::vector<std::string>
      look_arguments;  ///< The options that decide the look, as they were typed.
};

struct Cache {
  CacheOptions options;
  bool clears = false;
  bool json = false;
};

struct Devices {
  bool json = false;
};

/// A command line, checked as far as it can be without reading a file.
using Command =
    std::variant<RenderJob, BatchJob, ConvertJob, GrowJob, Info, Bench, Demo, View, Cache, Devices>;

/// Empty if help or the version was asked for, and has been printed. Throws `UsageError`.
[[nodiscard]] std::optional<Command> parse_command_line(int count, const char* const* arguments);

}  // namespace spinney::cli
