#include "spinney/image/caption.hpp"

#include <stb/stb_easy_font.h>

#include <array>

#include "core/fail.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

Image draw_caption(std::string_view text, int scale) {
  if (scale < 1 || scale > 8) fail("draw_caption: scale is {}, but must be from 1 to 8", scale);
  constexpr int margin = 5;
  constexpr std::size_t longest = 2000;
  std::string plain;
  for (const char letter : text.substr(0, longest)) {
    const bool continues = (static_cast<unsigned char>(letter) & 0xc0) == 0x80;
    if (!continues) plain += letter == '\n' || (letter >= ' ' && letter <= '~') ? letter : '?';
  }
  using Quad = std::array<Vec4, 4>;
  std::vector<Quad> quads(16 * plain.size());
  const auto corner = static_cast<float>(margin);
  quads.resize(static_cast<std::size_t>(
      stb_easy_font_print(corner, corner, plain.data(), nullptr, quads.data(),
                          static_cast<int>(quads.size() * sizeof(Quad)))));

  const Size size = {std::min(stb_easy_font_width(plain.data()) + 2 * margin, 2000) * scale,
                     (stb_easy_font_height(plain.data()) + 2 * margin - 3) * scale};
  Image panel = {size, std::vector(size.area(), Pixel{0, 0, 0, 150})};
  for (const Quad& quad : quads) {
    const glm::ivec2 low = glm::ivec2(quad[0]) * scale;
    const glm::ivec2 high = glm::min(glm::ivec2(quad[2]) * scale, {size.width, size.height});
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) panel.at(x, y) = {255, 255, 255, 255};
    }
  }
  return panel;
}

}  // namespace spinney
