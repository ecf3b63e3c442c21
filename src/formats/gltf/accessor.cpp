#include "formats/gltf/accessor.hpp"

#include <algorithm>

#include <limits>
#include <type_traits>

#include "core/limits.hpp"

namespace spinney::gltf {
namespace {

/// Calls `use` with a value of the C++ type that an OpenGL type code stands for.
template <class Use>
auto with_component_type(const Json& json, std::size_t code, const Use& use) {
  switch (code) {
    case 5120: return use(std::int8_t{});
    case 5121: return use(std::uint8_t{});
    case 5122: return use(std::int16_t{});
    case 5123: return use(std::uint16_t{});
    case 5124: return use(std::int32_t{});
    case 5125: return use(std::uint32_t{});
    case 5126: return use(float{});
    default: json.fail("componentType {} is not one of glTF's", code);
  }
}

std::size_t component_size(const Json& json, std::size_t code) {
  return with_component_type(json, code, [](auto component) { return sizeof component; });
}

std::string type_with(std::size_t components) {
  if (components == 1) return "SCALAR";
  return components == 16 ? "MAT4" : fmt::format("VEC{}", components);
}

template <class Component>
float to_float(Component value, bool is_normalized) {
  if (std::is_floating_point_v<Component> || !is_normalized) return static_cast<float>(value);
  return std::max(
      static_cast<float>(value) / static_cast<float>(std::numeric_limits<Component>::max()), -1.0f);
}

}  // namespace

Accessor::Accessor(const File& file, const Json& reference, std::size_t fewest, std::size_t most,
                   std::optional<DecodedElements> decoded)
    : json_(file.follow(reference, "accessors")), is_normalized_(json_["normalized"].is_true()) {
  const std::string type =
      decoded ? type_with(decoded->components) : std::string(json_.required("type").text());
  elements_.components = fewest;
  while (elements_.components <= most && type_with(elements_.components) != type) {
    ++elements_.components;
  }
  if (elements_.components > most) {
    reference.fail("its accessor's type is {}, but must be {}", type, type_with(fewest));
  }
  if (decoded) {
    dense_ = std::move(decoded->bytes);
    elements_ = {dense_.data(), decoded->count,
                 decoded->components * component_size(json_, decoded->component_type),
                 decoded->component_type, decoded->components};
    return;
  }

  elements_.component_type = json_.required("componentType").count();
  elements_.count = json_.required("count").count();
  if (elements_.count > limits::elements) {
    fail(ErrorKind::limit, "{}: a count of {} is past the limit of {}", json_.place(),
         elements_.count, limits::elements);
  }
  if (!json_["bufferView"]) file.allow_unstored(json_, elements_.count);

  if (json_["bufferView"]) locate(file, json_, elements_);
  if (json_["sparse"] || !json_["bufferView"]) make_dense(file);
}

/// `json` is an accessor, or the indices or values of a sparse one.
void Accessor::locate(const File& file, const Json& json, Elements& elements) {
  const Json& view = file.follow(json.required("bufferView"), "bufferViews");
  const Bytes bytes = file.view_bytes(view);
  const std::size_t size = elements.components * component_size(json, elements.component_type);
  const std::size_t stride = view["byteStride"].count_or(0);
  if (stride != 0 && (stride < size || stride > bytes.size() + 256)) {
    json.fail("its view's byteStride of {} does not suit elements of {} bytes", stride, size);
  }
  elements.stride = stride == 0 ? size : stride;

  const std::size_t offset = json["byteOffset"].count_or(0);
  if (elements.count == 0) return;
  if (offset + size > bytes.size() ||
      elements.count - 1 > (bytes.size() - offset - size) / elements.stride) {
    json.fail("a count of {} from offset {} runs past its bufferView's length of {} bytes",
              elements.count, offset, bytes.size());
  }
  elements.first = bytes.data() + offset;
}

void Accessor::make_dense(const File& file) {
  const std::size_t size = elements_.components * component_size(json_, elements_.component_type);
  dense_.resize(elements_.count * size);
  for (std::size_t i = 0; elements_.first != nullptr && i < elements_.count; ++i) {
    std::memcpy(&dense_[i * size], elements_.first + i * elements_.stride, size);
  }
  elements_.first = dense_.data();
  elements_.stride = size;

  const Json& sparse = json_["sparse"];
  if (!sparse) return;
  const Json& indices = sparse.required("indices");
  Elements places{.count = sparse.required("count").count(),
                  .component_type = indices.required("componentType").count()};
  Elements values = elements_;
  values.count = places.count;
  locate(file, indices, places);
  locate(file, sparse.required("values"), values);
  std::size_t value = 0;
  for (const std::uint32_t index : read_indices(indices, places)) {
    if (index >= elements_.count) {
      sparse.fail("index {} is past the last of {} elements", index, elements_.count);
    }
    std::memcpy(&dense_[index * size], values.first + value++ * values.stride, size);
  }
}

std::vector<std::uint32_t> Accessor::read_indices(const Json& json, const Elements& elements) {
  std::vector<std::uint32_t> indices(elements.count);
  with_component_type(json, elements.component_type, [&]<class Component>(Component) {
    if constexpr (std::is_integral_v<Component>) {
      for (std::size_t i = 0; i < indices.size(); ++i) {
        indices[i] =
            read_unaligned<std::make_unsigned_t<Component>>(elements.first + i * elements.stride);
      }
    } else {
      json.fail("indices must be whole numbers, not floats");
    }
  });
  return indices;
}

void Accessor::read_floats(std::span<const std::uint32_t> selection, float* output,
                           std::size_t width) const {
  const std::size_t rows = selection.empty() ? count() : selection.size();
  const std::size_t columns = std::min(width, elements_.components);
  with_component_type(json_, elements_.component_type, [&]<class Component>(Component) {
    for (std::size_t row = 0; row < rows; ++row) {
      const std::byte* element =
          elements_.first + (selection.empty() ? row : selection[row]) * elements_.stride;
      for (std::size_t column = 0; column < columns; ++column) {
        output[row * width + column] = to_float(
            read_unaligned<Component>(element + column * sizeof(Component)), is_normalized_);
      }
    }
  });
}

}  // namespace spinney::gltf
