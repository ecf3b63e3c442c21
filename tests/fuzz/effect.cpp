#include <algorithm>
#include <array>
#include <cstdio>
#include <random>

#include "fuzz/harness.hpp"
#include "support/effect_text.hpp"

namespace spinney::test {
namespace {

/// `side_file` is given for any that the effect names.
void try_effect(std::string_view file, Bytes side_file) {
  static Engine engine({.threads = 1});
  const Resolver resolver = [&](std::string_view) {
    return std::vector(side_file.begin(), side_file.end());
  };
  try {
    Effect effect(
        load_effect(ModelBytes{.bytes = as_bytes(file), .name = "spell", .resolver = resolver},
                    {.threads = 1, .limits = {.picture_side = 256, .memory_bytes = 16 << 20}}));
    constexpr std::size_t few = 2000;
    for (int step = 0; step < 6 && effect.particle_count() < few; ++step) {
      effect.advance(frames(1.3));
    }
    if (effect.particle_count() >= few) return;
    Scene scene;
    scene.set_effect(scene.create(), std::move(effect));
    static_cast<void>(engine.render(
        scene, {}, {.size = {8, 8}, .samples = 1, .camera = Viewpoint{{{0, 0, 4}}, {}}}));
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("spell: ")) return;
    std::fprintf(stderr, "The error does not name the file: %s\n", error.what());
    std::abort();
  }
}

}  // namespace
}  // namespace spinney::test

// Hardly any change survives zlib's checksum, so what is no whole file is taken as an inflated
// tree, and as a model.
int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace spinney::test;
  const spinney::Bytes bytes = std::as_bytes(std::span(data, size));
  const std::string_view text = spinney::as_text(bytes);
  static const std::string wedge = wedge_efkmodel();
  static const std::string with_model =
      project_of({emitter("Drawing/Type=5 Drawing/Model/Model=a")}).efkproj();
  const bool is_whole = text.starts_with('<') || text.starts_with("EFKE");
  try_effect(is_whole ? std::string(text) : efkefc_of(text), spinney::as_bytes(wedge));
  if (!is_whole) try_effect(with_model, bytes);
  return 0;
}

// Most changes to the bytes of XML only break its syntax, so this mostly swaps a number.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  constexpr auto odd_values =
      std::to_array<std::string_view>({"0", "1", "2", "3", "4", "5", "6", "-1", "0.5", "1e-40",
                                       "255", "2147483647", "-1e19", "3e38"});
  std::minstd_rand random(seed);
  std::string text(reinterpret_cast<const char*>(data), size);
  if (!text.starts_with('<') || random() % 5 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::size_t start = text.find_first_of("-0123456789", random() % size);
  if (start == std::string::npos) return size;
  text.replace(start, text.find('<', start) - start, odd_values[random() % odd_values.size()]);
  if (text.size() > room) return size;
  std::ranges::copy(text, data);
  return text.size();
}
