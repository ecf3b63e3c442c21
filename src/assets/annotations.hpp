#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace spinney {

/// Which list of a model an index is into. There is one of each of the first three, at index 0.
enum class Annotated : std::uint8_t {
  asset,
  file,
  scene,
  node,
  mesh,
  surface,
  texture,
  camera,
  light,
  skin,
  clip
};

struct Annotation {
  std::string name{};    ///< Only for what has no name of its own, such as a mesh.
  std::string extras{};  ///< glTF's `extras` or three.js's `userData`, as JSON.

  bool operator==(const Annotation&) const = default;
};

/// What a file says that changes no picture, kept so that it can be written again.
struct Annotations {
  std::string copyright;
  std::map<std::pair<Annotated, std::size_t>, Annotation> entries;
  /// What the file held that is not kept, for a warning when the model is saved.
  std::vector<std::string> omissions;
  /// It hid nodes with KHR_node_visibility, so its readers can be expected to know that.
  bool uses_node_visibility = false;

  [[nodiscard]] const Annotation& of(Annotated kind, std::size_t index = 0) const {
    static const Annotation none;
    const auto found = entries.find({kind, index});
    return found != entries.end() ? found->second : none;
  }
  void set(Annotated kind, std::size_t index, Annotation annotation) {
    if (annotation != Annotation()) entries[{kind, index}] = std::move(annotation);
  }
};

}  // namespace spinney
