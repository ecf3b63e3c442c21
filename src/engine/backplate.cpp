#include "core/srgb.hpp"
#include "engine/view_job.hpp"
#include "spinney/image/resize.hpp"

namespace spinney {

void lay_over_backplate(const Image& backplate, Size size, float white,
                        const RenderBuffers& buffers) {
  if (buffers.radiance.empty()) return;
  if (backplate.size != size) {
    lay_over_backplate(resized_to_cover(backplate, size), size, white, buffers);
    return;
  }
  parallel_for_in_chunks(size.area(), 1 << 14, [&](std::size_t i) {
    const Pixel behind = backplate.pixels[i];
    const float cover = buffers.radiance[i].a;
    const Vec4 showing = premultiplied(behind) * (1 - cover);
    buffers.radiance[i] += showing * Vec4(Vec3(white), 1);
    if (buffers.color.empty() || cover >= 1) return;
    Vec4 sum = premultiplied(buffers.color[i]) + showing;
    sum.a = std::min(sum.a, 1.0f);
    buffers.color[i] = buffers.color[i].alpha == 0 ? behind : straight_pixel(sum);
  });
}

}  // namespace spinney
