#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "assets/model_data.hpp"
#include "core/system/write_files.hpp"

namespace spinney {

/// What a writer makes of a model, before any of it is on disk.
struct Export {
  explicit Export(std::string side_file_stem) : stem(std::move(side_file_stem)) {}
  Export(const Export&) = delete;
  Export& operator=(const Export&) = delete;

  /// Returns the file's name: the stem, and then this ending.
  std::string add_side_file(std::string_view ending, std::string bytes);

  /// Notes that the format "has no" such thing.
  void lacks(std::string_view thing);
  /// Likewise for something that is kept among our own extras.
  void lacks_for_others(std::string_view thing);
  /// Notes that it has no place for any extras that things of these kinds have.
  void lacks_extras_of(const ModelData& model, std::initializer_list<Annotated> kinds);

  std::string_view format;
  std::string stem;  ///< Of the side files. It must be fit for a line of any of the formats.
  std::string content;
  /// Makes the rest of the content, if that is too large to hold. It may add warnings.
  std::function<void(ByteSink)> write_rest;
  std::map<std::string, std::string> side_files;
  std::set<std::string> warnings;
};

/// As UTF-8, with "_" for whatever would end a line, start a comment or continue a line.
[[nodiscard]] std::string to_plain_name(std::string_view name);

/// A camera with a field of view or a height, and with planes, as the formats want it.
[[nodiscard]] Camera completed(Camera camera, const ModelData& model, Export& output);

}  // namespace spinney
