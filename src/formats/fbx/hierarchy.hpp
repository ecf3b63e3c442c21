#pragma once

#include "formats/fbx/objects.hpp"

namespace spinney::fbx {

struct PlacedModel {
  const Object* model;
  std::optional<std::size_t> parent;  ///< An earlier one.
  bool is_hidden = false;
  bool hides_all_under_it = false;
};

/// The file's models, each before its children. Throws if they are their own ancestors.
[[nodiscard]] std::vector<PlacedModel> read_hierarchy(const Objects& objects);

}  // namespace spinney::fbx
