#include <algorithm>

#include "core/fail.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/gltf/pointer.hpp"
#include "formats/gltf/writer.hpp"

namespace spinney::gltf::writer {
namespace {

constexpr int gl_unsigned_byte = 5121;
constexpr int gl_unsigned_short = 5123;
constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;

}  // namespace

Document::Document(const ModelData& written, Export& target)
    : model(written), output(target), pictures(written) {
  for (const Clip& clip : model.clips) {
    for (const PointerChannel& channel : clip.pointers) {
      pointers_.insert(pointer_to(channel.target, channel.index, channel.path));
    }
  }
}

bool Document::is_animated(PointerTarget target, std::size_t index, std::string_view start) const {
  if (pointers_.empty()) return false;
  const std::string whole = pointer_to(target, index, std::string(start));
  const auto next = pointers_.lower_bound(whole);
  return next != pointers_.end() && next->starts_with(whole);
}

std::size_t Document::add_view(Bytes bytes, Use use) {
  const std::size_t offset = buffer.size();
  buffer += as_text(bytes);
  buffer.resize((buffer.size() + 3) / 4 * 4);
  return views.add(JsonObject{{"buffer", 0},
                              {"byteOffset", offset},
                              {"byteLength", bytes.size()},
                              {"target", unless(static_cast<int>(use), 0)}});
}

std::size_t Document::add_accessor(Bytes bytes, Use use, int component_type, std::size_t width,
                                   std::size_t count, JsonObject more) {
  more.add("bufferView", add_view(bytes, use));
  more.add("componentType", component_type);
  more.add("count", count);
  more.add("type", width == 1 ? "SCALAR" : (width == 16 ? "MAT4" : fmt::format("VEC{}", width)));
  return accessors.add(more);
}

std::size_t Document::add_floats(std::span<const float> numbers, std::size_t width, Use use,
                                 bool with_bounds) {
  JsonObject bounds;
  if (with_bounds) {
    std::vector<float> least(numbers.begin(), numbers.begin() + static_cast<std::ptrdiff_t>(width));
    std::vector<float> most = least;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      least[i % width] = std::min(least[i % width], numbers[i]);
      most[i % width] = std::max(most[i % width], numbers[i]);
    }
    bounds = {{"min", JsonText(least)}, {"max", JsonText(most)}};
  }
  return add_accessor(std::as_bytes(numbers), use, gl_float, width, numbers.size() / width, bounds);
}

std::size_t Document::add_indices(std::span<const std::uint32_t> indices) {
  // The largest value of a type restarts a strip, and is not allowed.
  if (std::ranges::max(indices) >= UINT16_MAX) {
    return add_accessor(std::as_bytes(indices), Use::indices, gl_unsigned_int, 1, indices.size());
  }
  const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
  return add_accessor(std::as_bytes(std::span(narrow)), Use::indices, gl_unsigned_short, 1,
                      narrow.size());
}

std::size_t Document::add_flags(std::span<const float> flags) {
  std::vector<std::uint8_t> bytes(flags.size());
  std::ranges::transform(flags, bytes.begin(), [](float flag) { return flag >= 0.5f; });
  return add_accessor(std::as_bytes(std::span(bytes)), Use::other, gl_unsigned_byte, 1,
                      bytes.size());
}

std::size_t Document::add_joints(std::span<const std::array<std::uint16_t, 4>> joints) {
  return add_accessor(std::as_bytes(joints), Use::vertices, gl_unsigned_short, 4, joints.size());
}

JsonText Document::extras_of(Annotated kind, std::size_t index, const JsonObject& ours) {
  return with_users_extras(ours, model.annotations.of(kind, index).extras, output);
}

void Document::extend(JsonObject& extensions, std::string_view name, const JsonText& value) {
  if (!value.empty()) extensions_used.insert(name);
  extensions.add(name, value);
}

}  // namespace spinney::gltf::writer
