#include "core/srgb.hpp"
#include "engine/view_job.hpp"
#include "spinney/image/resize.hpp"

namespace spinney {

void lay_over_backplate(const Image& backplate, Size size, float white,
                        const RenderBuffers& buffers) {
  if (buffers.color.empty() && buffers.radiance.empty()) return;
  if (backplate.size != size) {
    lay_over_backplate(resized_to_cover(backplate, size), size, white, buffers);
    return;
  }
  parallel_for_in_chunks(size.area(), 1 << 14, [&](std::size_t i) {
    const Pixel behind = backplate.pixels[i];
    if (!buffers.radiance.empty()) {
      buffers.radiance[i] +=
          premultiplied(behind) * Vec4(Vec3(white), 1) * (1 - buffers.radiance[i].a);
    }
    if (buffers.color.empty() || buffers.color[i].alpha == 255) return;
    const Vec4 front = premultiplied(buffers.color[i]);
    buffers.color[i] =
        front.a == 0 ? behind : straight_pixel(front + premultiplied(behind) * (1 - front.a));
  });
}

}  // namespace spinney
