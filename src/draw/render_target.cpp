#include "spinney/draw/render_target.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "draw/target_data.hpp"

namespace spinney {

void check_sample_count(int samples) {
  if (samples != 1 && samples != 4) fail("samples is {}, but must be 1 or 4", samples);
}

void TargetData::make_room_for_samples() {
  colors.resize(picture.pixels.size() * static_cast<std::size_t>(samples));
  distances.resize(colors.size());
}

void TargetData::fill_samples_from_picture() {
  std::array<float, 256> linear{};
  for (std::size_t level = 0; level < linear.size(); ++level) {
    linear[level] = linear_from_srgb(static_cast<float>(level) / 255);
  }
  for (auto color = colors.begin(); color != colors.end();) {
    color = std::ranges::transform(picture.pixels, color, [&](Pixel pixel) {
              return Vec4(linear[pixel.red], linear[pixel.green], linear[pixel.blue], 1) *
                     (static_cast<float>(pixel.alpha) / 255);
            }).out;
  }
  std::ranges::fill(distances, std::numeric_limits<float>::infinity());
}

void TargetData::update_texture() {
  if (canvas) canvas->paint(picture);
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

const Image& RenderTarget::picture() const { return data_->picture; }

Texture RenderTarget::texture() const {
  if (!data_->canvas) data_->canvas.emplace(picture(), ColorSpace::srgb);
  return data_->canvas->texture();
}

}  // namespace spinney
