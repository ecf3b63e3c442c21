#include "formats/fbx/hierarchy.hpp"

#include <algorithm>
#include <set>

namespace spinney::fbx {
namespace {

bool is_hidden_itself(const Object& model) {
  const auto is_hidden_layer = [](const Object::Link& link) {
    return link.object->subtype == "DisplayLayer" && link.object->properties.number("Show", 1) == 0;
  };
  return model.properties.number("Visibility", 1) == 0 || model.properties.number("Show", 1) == 0 ||
         std::ranges::any_of(model.destinations, is_hidden_layer);
}

bool has_parent(const Object& model) {
  return std::ranges::any_of(model.destinations, [](const Object::Link& link) {
    return link.property.empty() && link.object->kind() == "Model";
  });
}

/// A model with several parents goes under the first that is reached.
void add_tree(const Object& root, std::set<const Object*>& seen, std::vector<PlacedModel>& placed) {
  for (std::vector<PlacedModel> stack = {{&root, std::nullopt}}; !stack.empty();) {
    PlacedModel own = stack.back();
    stack.pop_back();
    const Object& model = *own.model;
    if (!seen.insert(&model).second) continue;
    const bool inherits = own.parent && model.properties.number("Visibility Inheritance", 1) != 0;
    own.is_hidden |= is_hidden_itself(model) || (inherits && placed[*own.parent].is_hidden);
    own.hides_all_under_it = own.is_hidden;
    const std::vector<const Object*> children = model.sources_of("Model");
    for (std::size_t i = children.size(); i-- > 0;) {
      const bool is_coarse_level = model.subtype == "LodGroup" && i > 0;
      stack.push_back({children[i], placed.size(), is_coarse_level});
    }
    placed.push_back(own);
  }
}

}  // namespace

std::vector<PlacedModel> read_hierarchy(const Objects& objects) {
  std::vector<PlacedModel> placed;
  std::set<const Object*> seen;
  for (const Object& object : objects.all()) {
    if (object.kind() == "Model" && !has_parent(object)) add_tree(object, seen, placed);
  }
  for (const Object& object : objects.all()) {
    if (object.kind() != "Model" || seen.contains(&object)) continue;
    objects.document.fail_at(object.record, "its parents form a cycle");
  }
  for (std::size_t i = placed.size(); i-- > 0;) {
    const std::optional<std::size_t> parent = placed[i].parent;
    if (parent && !placed[i].hides_all_under_it) placed[*parent].hides_all_under_it = false;
  }
  return placed;
}

}  // namespace spinney::fbx
