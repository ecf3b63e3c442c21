#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "formats/gltf/file.hpp"

namespace spinney::gltf {

/// What a decoder gives in place of an accessor's buffer view: elements with no gaps between them.
struct DecodedElements {
  std::vector<std::byte> bytes{};
  std::size_t count = 0;
  std::size_t components = 0;
  std::size_t component_type = 0;
};

/// An accessor whose every element is known to lie inside its buffer.
class Accessor {
 public:
  /// Throws unless elements have from `fewest` to `most` components.
  Accessor(const File& file, const Json& reference, std::size_t fewest, std::size_t most,
           std::optional<DecodedElements> decoded = {});
  Accessor(const Accessor&) = delete;
  Accessor& operator=(const Accessor&) = delete;

  [[nodiscard]] std::size_t count() const { return elements_.count; }

  /// The elements numbered in `selection`, which must exist, or all if it is empty. Components that
  /// the file does not have come from `fill`.
  template <class Vector>
  [[nodiscard]] std::vector<Vector> vectors(std::span<const std::uint32_t> selection = {},
                                            Vector fill = Vector(0)) const {
    std::vector<Vector> values(selection.empty() ? count() : selection.size(), fill);
    read_floats(selection, reinterpret_cast<float*>(values.data()), Vector::length());
    return values;
  }

  /// Every component of every element.
  [[nodiscard]] std::vector<float> numbers() const {
    std::vector<float> values(count() * elements_.components);
    read_floats({}, values.data(), elements_.components);
    return values;
  }

  /// Throws unless the components are whole numbers.
  [[nodiscard]] std::vector<std::uint32_t> indices() const {
    return read_indices(json_, elements_);
  }

  /// Whether whole numbers are fractions of their type's range, whatever the file says.
  void set_normalized(bool is_normalized) { is_normalized_ = is_normalized; }

 private:
  struct Elements {
    const std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t component_type = 0;
    std::size_t components = 1;
  };

  static std::vector<std::uint32_t> read_indices(const Json& json, const Elements& elements);
  static void locate(const File& file, const Json& json, Elements& elements);
  void make_dense(const File& file);
  void read_floats(std::span<const std::uint32_t> selection, float* output,
                   std::size_t width) const;

  const Json& json_;
  Elements elements_;
  bool is_normalized_ = false;
  std::vector<std::byte> dense_;
};

}  // namespace spinney::gltf
