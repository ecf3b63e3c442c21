// Draws one camera's outputs: directly through a pinhole, or by resampling the faces of a lens.

#include <algorithm>

#include "assets/lenses.hpp"
#include "core/srgb.hpp"
#include "core/system/huge_pages.hpp"
#include "engine/label_writer.hpp"
#include "engine/view_job.hpp"
#include "render/cpu/cpu_renderer.hpp"
#include "spinney/engine/opencv.hpp"

namespace spinney {
namespace {

constexpr std::size_t taps_a_run = 1024;

/// Moves the eye within the aperture, and shears the view so that the plane of focus stays put.
Viewpoint through_aperture(const ViewJob& job, Viewpoint viewpoint, Size size) {
  if (job.eye_offset == glm::dvec2(0)) return viewpoint;
  Intrinsics lens = opencv_intrinsics(viewpoint.camera, size);
  lens.cx += lens.fx * job.eye_offset.x / job.focus;
  lens.cy -= lens.fy * job.eye_offset.y / job.focus;
  viewpoint.camera.lens = lens;
  viewpoint.pose.translation +=
      glm::dmat3(to_matrix({.rotation = viewpoint.pose.rotation})) * DVec3(job.eye_offset, 0);
  return viewpoint;
}

PassRequest request_for(const ViewJob& job, const Viewpoint& viewpoint, Size size) {
  PassRequest request = job.request;
  request.viewpoint = through_aperture(job, viewpoint, size);
  const bool is_lit = !job.buffers.color.empty() || !job.buffers.radiance.empty();
  request.target = {.kind = is_lit ? Target::Kind::color : Target::Kind::surfaces,
                    .size = size,
                    .samples = is_lit ? job.request.target.samples : 1,
                    .row_length = static_cast<std::size_t>(size.width)};
  return request;
}

LabelWriter::Job labelling_of(const EngineState& state, const ViewJob& job,
                              const CameraModel& camera, bool finds_points) {
  return {SceneData::of(job.scene),
          state.sources,
          state.builder.plants(),
          camera,
          job.flow_to,
          job.buffers,
          finds_points};
}

void draw_pinhole(EngineState& state, const ViewJob& job) {
  const RenderBuffers& buffers = job.buffers;
  const Size size = job.request.target.size;
  PassRequest request = request_for(job, job.request.viewpoint, size);
  request.target.color = buffers.color;
  request.target.radiance = buffers.radiance;
  Target::SurfaceViews& views = request.target.surfaces = {
      buffers.depth, buffers.ids, buffers.normals, buffers.base_color, buffers.triangles};
  const bool finds_points = LabelWriter::needs_points(buffers);
  if (finds_points && views.depth.empty()) {
    views.depth = resized(state.face.depth.pixels, size.area());
  }
  if (finds_points && views.triangles.empty()) {
    views.triangles = resized(state.face.triangles.pixels, size.area());
  }
  if (finds_points || !buffers.labels.empty() ||
      (!buffers.ids.empty() && !request.ids->is_contiguous())) {
    request.sources = &state.sources;
    views.ids = resized(state.face.ids.pixels, size.area());
  }
  state.draw(job.scene, job.assets, request);
  if (request.sources == nullptr) return;

  const CameraModel camera(request.viewpoint, size);
  const LabelWriter::Job labelling = labelling_of(state, job, camera, finds_points);
  parallel_for(static_cast<std::size_t>(size.height), [&](std::size_t row) {
    LabelWriter writer(labelling);
    for (int x = 0; x < size.width; ++x) {
      const std::size_t i = size.index(x, static_cast<int>(row));
      if (finds_points && views.ids[i] != 0) {
        writer.write(i, camera.ray_through({x, row}).value_or(Ray()),
                     {views.ids[i], views.triangles[i], views.depth[i]});
      } else {
        writer.write(i, {}, {views.ids[i]});
      }
    }
  });
}

/// The mean over the box that a tap stands for.
template <class Value, class Decode>
Vec4 filtered(const Raster<Value>& face, const LensTap& tap, const Decode& decode) {
  // In these, a pixel of the face reaches from its index to the next.
  const Vec2 low = tap.center + 0.5f - tap.reach;
  const Vec2 high = tap.center + 0.5f + tap.reach;
  const auto overlap = [](int pixel, float from, float to) {
    return std::min(static_cast<float>(pixel + 1), to) - std::max(static_cast<float>(pixel), from);
  };
  const glm::ivec2 first = low;
  const glm::ivec2 last = high;
  Vec4 sum(0);
  for (int y = first.y; y <= last.y; ++y) {
    const float height = overlap(y, low.y, high.y);
    for (int x = first.x; x <= last.x; ++x) {
      sum += decode(face.at(x, y)) * (height * overlap(x, low.x, high.x));
    }
  }
  return sum / ((high.x - low.x) * (high.y - low.y));
}

void resample_light(const Rendering& face, std::span<const LensTap> taps,
                    const RenderBuffers& buffers) {
  if (!buffers.radiance.empty()) {
    for (const LensTap& tap : taps) {
      buffers.radiance[tap.pixel] = filtered(face.radiance, tap, std::identity());
    }
  }
  if (buffers.color.empty()) return;
  std::array<Vec4, taps_a_run> means;
  std::array<Pixel, taps_a_run> pixels;
  for (std::size_t i = 0; i < taps.size(); ++i) {
    means[i] = filtered(face.color, taps[i], SrgbDecoder());
  }
  cpu::develop({}, std::span(means).first(taps.size()), std::span(pixels).first(taps.size()));
  for (std::size_t i = 0; i < taps.size(); ++i) buffers.color[taps[i].pixel] = pixels[i];
}

/// Each takes the face's nearest pixel, and then finds its own ray's point on that triangle.
void resample_surfaces(const Rendering& face, const CameraModel& pinhole,
                       std::span<const LensTap> taps, const LabelWriter::Job& labelling,
                       bool measures_range) {
  const RenderBuffers& buffers = labelling.buffers;
  LabelWriter writer(labelling);
  for (const LensTap& tap : taps) {
    const std::size_t i = face.ids.size.index(tap.nearest().x, tap.nearest().y);
    const DVec3 point =
        writer.write(tap.pixel, pinhole.ray_through(tap.center).value_or(Ray()),
                     {face.ids.pixels[i], face.triangles.pixels[i], face.depth.pixels[i]});
    if (!buffers.depth.empty()) {
      const CameraModel& camera = labelling.camera;
      buffers.depth[tap.pixel] =
          static_cast<float>(measures_range ? camera.range_of(point) : camera.depth_of(point));
    }
    if (!buffers.normals.empty()) buffers.normals[tap.pixel] = face.normals.pixels[i];
    if (!buffers.base_color.empty()) buffers.base_color[tap.pixel] = face.base_color.pixels[i];
    if (!buffers.triangles.empty()) buffers.triangles[tap.pixel] = face.triangles.pixels[i];
  }
}

/// For the pixels that no ray reaches.
void clear_buffers(const RenderBuffers& buffers, const Look& look) {
  for_each_output(
      []<class Value>(Output, std::span<Value> view) { std::ranges::fill(view, Value{}); },
      buffers);
  if (const auto* color = std::get_if<Color>(&look.background)) {
    std::ranges::fill(buffers.color, straight_pixel({to_vector(*color), 1}));
    std::ranges::fill(buffers.radiance, Vec4(to_vector(*color) * look.white(), 1));
  }
}

/// What the faces must hold for these buffers.
std::vector<Output> outputs_of_faces(const RenderBuffers& buffers) {
  std::vector<Output> outputs;
  if (wants_surfaces(buffers)) outputs = {Output::depth, Output::ids, Output::triangles};
  if (!buffers.color.empty()) outputs.push_back(Output::color);
  if (!buffers.radiance.empty()) outputs.push_back(Output::radiance);
  if (!buffers.normals.empty()) outputs.push_back(Output::normals);
  if (!buffers.base_color.empty()) outputs.push_back(Output::base_color);
  return outputs;
}

void draw_through_lens(EngineState& state, const ViewJob& job) {
  const Viewpoint& viewpoint = job.request.viewpoint;
  const Size size = job.request.target.size;
  const std::shared_ptr<const LensMap> map = state.lens_maps.of(viewpoint.camera, size);
  if (map->has_gaps) clear_buffers(job.buffers, job.request.look);
  const CameraModel camera(viewpoint, size);
  const LabelWriter::Job labelling = labelling_of(state, job, camera, true);
  const std::vector<Output> outputs = outputs_of_faces(job.buffers);
  for (const LensFace& face : map->faces) {
    const RenderBuffers own = state.face.buffers_for(face.size, outputs);
    PassRequest request = request_for(job, face.viewpoint_from(viewpoint), face.size);
    request.target.samples = 1;
    request.target.color = own.color;
    request.target.radiance = own.radiance;
    request.target.surfaces = {own.depth, own.ids, own.normals, own.base_color, own.triangles};
    request.oversampling = face.oversampling;
    request.sources = own.ids.empty() ? nullptr : &state.sources;
    request.tracing.refines = false;
    if (request.tracing.time) {
      *request.tracing.time = *request.tracing.time / static_cast<double>(map->faces.size());
    }
    request.share /= static_cast<double>(map->faces.size());
    state.draw(job.scene, job.assets, request);

    const CameraModel pinhole(request.viewpoint, face.size);
    parallel_for_runs(face.taps.size(), taps_a_run, [&](std::size_t first, std::size_t end) {
      const std::span taps = std::span(face.taps).subspan(first, end - first);
      resample_light(state.face, taps, job.buffers);
      if (!own.ids.empty()) {
        resample_surfaces(state.face, pinhole, taps, labelling, job.measures_range);
      }
    });
  }
}

}  // namespace

bool wants_surfaces(const RenderBuffers& buffers) {
  bool wants = buffers.objects != nullptr;
  for_each_output(
      [&](Output output, const auto& view) { wants |= output > Output::radiance && !view.empty(); },
      buffers);
  return wants;
}

void draw_view(EngineState& state, const ViewJob& job) {
  if (job.buffers.color.empty() && job.buffers.radiance.empty() && !wants_surfaces(job.buffers)) {
    return;
  }
  (is_rectilinear(job.request.viewpoint.camera) ? draw_pinhole : draw_through_lens)(state, job);
}

}  // namespace spinney
