#include "spinney/render/render_target.hpp"

#include <algorithm>
#include <limits>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "render/list/target_data.hpp"

namespace spinney {

void check_sample_count(int samples) {
  if (samples != 1 && samples != 4) fail("samples is {}, but must be 1 or 4", samples);
}

TargetData::~TargetData() {
  try {
    wait_for_picture();  // Or the renderer would write to freed memory.
  } catch (const std::exception&) {
    return;  // Nobody can want the picture now.
  }
}

void TargetData::wait_for_picture() {
  if (fence) std::exchange(fence, nullptr)->wait();
}

void TargetData::make_room_for_samples() {
  colors.resize(picture.pixels.size() * static_cast<std::size_t>(samples));
  distances.resize(colors.size());
}

void TargetData::fill_samples_from_picture() {
  for (auto color = colors.begin(); color != colors.end();) {
    color = std::ranges::transform(picture.pixels, color, premultiplied).out;
  }
  std::ranges::fill(distances, std::numeric_limits<float>::infinity());
}

void TargetData::update_texture() {
  if (!canvas) return;
  wait_for_picture();
  // Filtering mixes a shape's edge with the transparent pixels beside it, which must not be black.
  bled = picture;
  const Size size = picture.size;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int i = 0; i < 9 && picture.at(x, y).alpha == 0; ++i) {
        const Pixel near = picture.at(std::clamp(x + i % 3 - 1, 0, size.width - 1),
                                      std::clamp(y + i / 3 - 1, 0, size.height - 1));
        if (near.alpha != 0) bled.at(x, y) = {near.red, near.green, near.blue, 0};
      }
    }
  }
  if (canvas) canvas->paint(bled);
}

RenderTarget::RenderTarget(Size size, int samples) : data_(std::make_shared<TargetData>()) {
  with_place("RenderTarget", [&] {
    limits::checked_picture_size(size.width, size.height);
    check_sample_count(samples);
  });
  data_->picture = {size, std::vector<Pixel>(size.area())};
  data_->samples = samples;
}

int RenderTarget::samples() const { return data_->samples; }

const Image& RenderTarget::picture() const {
  data_->wait_for_picture();
  return data_->picture;
}

Size RenderTarget::size() const { return data_->picture.size; }

Texture RenderTarget::texture() const {
  if (const std::optional<TextureCanvas>& made = data_->canvas) return made->texture();
  const TextureCanvas& canvas = data_->canvas.emplace(picture(), ColorSpace::srgb);
  data_->update_texture();
  return canvas.texture();
}

}  // namespace spinney
