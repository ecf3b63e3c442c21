#include "fuzz/harness.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>
#include <spinney/spinney.hpp>

#include "formats/format_table.hpp"
#include "support/gltf_text.hpp"

namespace spinney::test {
namespace {

void use(const Model& model, std::size_t variety) {
  static Engine engine({.threads = 1});
  Scene scene;
  Assets assets;
  const Entity root = instantiate(scene, assets, model).root;
  if (!model.clips().empty()) set_animation_time(scene, root, 0.4_s, 0);
  static_cast<void>(engine.render(scene, assets, {.size = {8, 8}, .samples = 1, .shadows = false}));
  constexpr std::array names = {"a.glb", "a.obj", "a.json", "a.ply", "a.stl"};
  Export output("copy");
  if (variety % 12 >= names.size()) return;
  format_for_output(names[variety % 12]).write(model, output);
}

/// Its numbers and its strings.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (std::size_t start = text.find_first_of("\"-0123456789"); start != std::string_view::npos;) {
    const std::size_t end = text[start] == '"'
                                ? std::min(text.find('"', start + 1), text.size() - 1) + 1
                                : text.find_first_not_of("+-.0123456789e", start);
    tokens.push_back(text.substr(start, end - start));
    start = text.find_first_of("\"-0123456789", end);
  }
  return tokens;
}

}  // namespace

void try_model(Bytes bytes, const std::string& name) {
  const LoadOptions options = {
      .threads = 1,
      .limits = {
          .vertices = 100'000, .instances = 1000, .picture_side = 256, .memory_bytes = 16 << 20}};
  // An OBJ file serves as its own MTL file, so that one fuzzer tries both.
  const auto side_file = [&](std::string_view path) -> std::optional<std::vector<std::byte>> {
    static const std::string png = png_of({{2, 1}, {{0, 0, 0, 255}, {255, 255, 255, 0}}});
    if (path != "a.mtl" && path != "a.png") return std::nullopt;
    const Bytes content = path == "a.mtl" ? bytes : as_bytes(png);
    return std::vector(content.begin(), content.end());
  };
  std::optional<Model> model;
  try {
    model = load_model(ModelBytes{bytes, name, {}, side_file}, options);
    use(*model, bytes.size());
  } catch (const Error& error) {
    if (model || std::string_view(error.what()).starts_with(name + ": ")) return;
    std::fprintf(stderr, "The error does not name the file: %s\n", error.what());
    std::abort();
  }
}

std::size_t mutate_text(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  constexpr auto odd_values = std::to_array<std::string_view>(
      {"0", "1", "2", "3", "-1", "0.5", "1e-40", "65535", "4294967295", "1e19", "3e38", "1e300",
       "null", "true", "[]", "{}", "\"\""});
  std::minstd_rand random(seed);
  std::string text(reinterpret_cast<const char*>(data), size);
  const std::vector<std::string_view> tokens = tokens_of(text);
  const bool is_json = text.starts_with('{');
  if (tokens.empty() || text.find('\0') != std::string::npos || random() % (is_json ? 5 : 2) == 0) {
    return LLVMFuzzerMutate(data, size, room);
  }

  const auto any_token = [&] { return tokens[random() % tokens.size()]; };
  const std::string_view old = any_token();
  std::string other(any_token());
  for (int tries = 0; tries < 20 && old.starts_with('"') != other.starts_with('"'); ++tries) {
    other = any_token();
  }
  const auto start = static_cast<std::size_t>(old.data() - text.data());
  if (text[start + old.size()] != ':' && random() % 2 == 0) {
    other = odd_values[random() % odd_values.size()];
    if (text.starts_with('<')) other = '"' + other + '"';  // XML quotes its numbers.
  }
  text.replace(start, old.size(), other);
  if (text.size() > room) return size;
  std::ranges::copy(text, data);
  return text.size();
}

}  // namespace spinney::test
