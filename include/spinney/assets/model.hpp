#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "spinney/assets/camera.hpp"

namespace spinney {

struct ModelData;

struct ClipInfo {
  std::string name;
  double seconds = 0;
};

struct NamedCamera {
  std::string name;
  Camera camera;
};

/// What a model file holds, ready to be put into any number of scenes with `instantiate`.
/// Immutable; copies share their memory.
class Model {
 public:
  [[nodiscard]] std::size_t material_count() const;
  [[nodiscard]] std::size_t texture_count() const;
  [[nodiscard]] std::size_t light_count() const;

  /// In the file's order. The views live as long as any copy of this model.
  [[nodiscard]] std::span<const NamedCamera> cameras() const;
  [[nodiscard]] std::span<const ClipInfo> clips() const;

  /// The other files that were read for it.
  [[nodiscard]] std::span<const std::filesystem::path> side_files() const;

  /// What was repaired or left out, a line each.
  [[nodiscard]] std::span<const std::string> warnings() const;

 private:
  friend struct ModelData;
  Model() = default;

  std::shared_ptr<const ModelData> data_;
};

}  // namespace spinney
