// Finds each object's whole mask by drawing it alone, in a window that just holds it.

#include <algorithm>
#include <map>

#include "assets/lenses.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/system/huge_pages.hpp"
#include "engine/view_job.hpp"

namespace spinney {
namespace {

/// The pixels of one row from `first` up to `end`.
struct PixelRun {
  int y;
  int first;
  int end;
};

/// Grows to hold what it is given.
struct PixelBounds {
  glm::ivec2 low{std::numeric_limits<int>::max()};
  glm::ivec2 end{std::numeric_limits<int>::min()};

  void include(const PixelRun& run) {
    low = glm::min(low, {run.first, run.y});
    end = glm::max(end, {run.end, run.y + 1});
  }
  [[nodiscard]] PixelBox box() const {
    if (low.x >= end.x || low.y >= end.y) return {};
    return {low.x, low.y, {end.x - low.x, end.y - low.y}};
  }
};

/// An annotation in the making.
struct Tally {
  ObjectAnnotation object{};  ///< It has a node once it has had a silhouette.
  PixelBounds visible{};
  PixelBounds whole{};
  std::vector<PixelRun> inside{};
  std::size_t pixels_outside = 0;
};

class Annotator {
 public:
  Annotator(EngineState& state, const ViewJob& job)
      : state_(state), job_(job), size_(job.request.target.size) {}

  void run() {
    count_visible();
    const Viewpoint& viewpoint = job_.request.viewpoint;
    if (is_rectilinear(viewpoint.camera)) {
      trace_pinhole();
    } else {
      trace_lens(viewpoint.camera, 1);
      if (intrinsics_of(viewpoint.camera) != nullptr) trace_lens(surround_of(viewpoint.camera), 3);
    }
    std::vector<Tally*> kept;
    for (auto& [id, tally] : tallies_) {
      if (tally.object.node && is_in_picture(tally)) kept.push_back(&tally);
    }
    std::vector<ObjectAnnotation>& objects = *job_.buffers.objects;
    objects.resize(kept.size());
    parallel_for(kept.size(), [&](std::size_t i) { objects[i] = finish(*kept[i]); });
  }

 private:
  /// Takes the coverage of one silhouette's window.
  using Reader = FunctionRef<void(const Silhouette&, std::span<const std::uint8_t>, Tally&)>;

  static bool is_in_picture(const Tally& tally) {
    return !tally.inside.empty() || tally.object.visible_pixels > 0;
  }

  void count_visible() {
    for (int y = 0; y < size_.height; ++y) {
      const std::uint32_t* row = &job_.buffers.ids[size_.index(0, y)];
      for (int end = 0; end < size_.width;) {
        const int first = end;
        while (end < size_.width && row[end] == row[first]) ++end;
        if (row[first] == 0) continue;
        Tally& tally = tallies_[row[first]];
        tally.object.visible_pixels += static_cast<std::size_t>(end - first);
        tally.visible.include({y, first, end});
      }
    }
    for (const auto& [id, tally] : tallies_) shown_ids_.push_back(id);
  }

  /// With `adds_objects`, those that have no tally yet get one. Otherwise they are passed over.
  void trace(const PassRequest& request, glm::ivec2 margin, bool adds_objects, Reader read) {
    std::vector<std::pair<Silhouette*, Tally*>> work;
    for (Silhouette& silhouette :
         state_.silhouettes.list({job_.scene, job_.assets, request, margin, shown_ids_})) {
      Tally& tally = tallies_[silhouette.id];
      if (adds_objects || is_in_picture(tally)) work.emplace_back(&silhouette, &tally);
    }
    // The largest first, so that no thread is left alone with one at the end.
    std::ranges::sort(work, std::greater(),
                      [](const auto& item) { return item.first->pass.target.size.area(); });
    state_.for_each_on_one_thread(work.size(), [&](std::size_t i, EngineState& own) {
      stop_if_cancelled(request.progress);
      const auto [silhouette, tally] = work[i];
      Target& target = silhouette->pass.target;
      target.surfaces.coverage = resized(own.coverage, target.size.area());
      own.cpu_renderer().draw({{&silhouette->pass, 1}});
      read(*silhouette, target.surfaces.coverage, *tally);
      if (!tally->object.node) describe(*silhouette, tally->object);
    });
  }

  void describe(const Silhouette& silhouette, ObjectAnnotation& object) const {
    const Identity& identity = silhouette.source->identity;
    object.id = silhouette.id;
    object.label = identity.label;
    object.node = SceneData::of(job_.scene).entity_at(identity.object);
    if (!identity.runs.empty()) object.instance = silhouette.instance;
    object.world_from_object = silhouette.frame;
    object.world_from_object[3] += job_.request.viewpoint.pose.translation;
    object.box = silhouette.box();
  }

  void add_run(const PixelRun& run, Tally& tally) const {
    tally.whole.include(run);
    const PixelRun inside = {run.y, std::max(run.first, 0), std::min(run.end, size_.width)};
    const bool is_inside = run.y >= 0 && run.y < size_.height && inside.first < inside.end;
    if (is_inside) tally.inside.push_back(inside);
    tally.pixels_outside +=
        static_cast<std::size_t>(run.end - run.first - (is_inside ? inside.end - inside.first : 0));
  }

  void trace_pinhole() {
    const glm::ivec2 sides(size_.width, size_.height);
    const auto read = [&](const Silhouette& silhouette, std::span<const std::uint8_t> coverage,
                          Tally& tally) {
      const Size window = silhouette.pass.target.size;
      for (int y = 0; y < window.height; ++y) {
        const std::string_view row(reinterpret_cast<const char*>(&coverage[window.index(0, y)]),
                                   static_cast<std::size_t>(window.width));
        for (std::size_t first = row.find('\xff'); first != std::string_view::npos;) {
          const std::size_t end = std::min(row.find('\0', first), row.size());
          const glm::ivec2& corner = silhouette.corner;
          add_run(
              {corner.y + y, corner.x + static_cast<int>(first), corner.x + static_cast<int>(end)},
              tally);
          first = row.find('\xff', end);
        }
      }
    };
    trace(job_.request, glm::min(sides, (limits::picture_side - sides) / 2), true, read);
  }

  /// The same lens, with three times the picture's width and height squeezed into its size.
  [[nodiscard]] Camera surround_of(Camera camera) const {
    std::visit(
        [&](auto& lens) {
          if constexpr (requires { lens.intrinsics; }) {
            const auto [fx, fy, cx, cy] = lens.intrinsics;
            lens.intrinsics = {fx / 3, fy / 3, (cx + size_.width - 1) / 3,
                               (cy + size_.height - 1) / 3};
          }
        },
        camera.lens);
    return camera;
  }

  /// A tap of the surround stands for a square of pixels, of which those outside the picture count.
  void add_tap(const LensTap& tap, int step, Tally& tally) const {
    const auto pixel = static_cast<int>(tap.pixel);
    const glm::ivec2 place(pixel % size_.width, pixel / size_.width);
    if (step == 1) {
      add_run({place.y, place.x, place.x + 1}, tally);
      return;
    }
    const glm::ivec2 corner = place * step - glm::ivec2(size_.width, size_.height);
    for (int y = corner.y; y < corner.y + step; ++y) {
      for (int x = corner.x; x < corner.x + step; ++x) {
        if (std::min(x, y) < 0 || x >= size_.width || y >= size_.height) {
          add_run({y, x, x + 1}, tally);
        }
      }
    }
  }

  void trace_lens(const Camera& camera, int step) {
    const std::shared_ptr<const LensMap> map = state_.lens_maps.of(camera, size_);
    for (const LensFace& face : map->faces) {
      const auto read = [&](const Silhouette& silhouette, std::span<const std::uint8_t> coverage,
                            Tally& tally) {
        const Size window = silhouette.pass.target.size;
        const auto row_of = [&](const LensTap& tap) {
          return tap.nearest().y - silhouette.corner.y;
        };
        for (auto tap = std::ranges::lower_bound(face.taps, 0, {}, row_of);
             tap != face.taps.end() && row_of(*tap) < window.height; ++tap) {
          const glm::ivec2 place = tap->nearest() - silhouette.corner;
          if (place.x >= 0 && place.x < window.width &&
              coverage[window.index(place.x, place.y)] != 0) {
            add_tap(*tap, step, tally);
          }
        }
      };
      PassRequest request = job_.request;
      request.viewpoint = face.viewpoint_from(request.viewpoint);
      request.target.size = face.size;
      request.oversampling = face.oversampling / static_cast<float>(step);
      trace(request, {0, 0}, step == 1, read);
    }
  }

  // A window's vertices may be snapped a hair differently, so what is visible is added to the mask.
  [[nodiscard]] ObjectAnnotation finish(Tally& tally) const {
    ObjectAnnotation& object = tally.object;
    const PixelBox visible = object.visible_box = tally.visible.box();
    const PixelBounds whole = {glm::min(tally.whole.low, tally.visible.low),
                               glm::max(tally.whole.end, tally.visible.end)};
    object.whole_box = whole.box();
    const PixelBox box = object.mask_box =
        PixelBounds{glm::max(whole.low, 0), glm::min(whole.end, {size_.width, size_.height})}.box();
    Raster<std::uint8_t>& mask = object.mask = Raster<std::uint8_t>(box.size);
    for (const PixelRun& run : tally.inside) {
      std::fill_n(&mask.at(run.first - box.x, run.y - box.y), run.end - run.first, 255);
    }
    const std::uint32_t id = object.id;
    for (int y = visible.y; y < visible.y + visible.size.height; ++y) {
      const std::uint32_t* ids = &job_.buffers.ids[size_.index(visible.x, y)];
      std::uint8_t* row = &mask.at(visible.x - box.x, y - box.y);
      for (int x = 0; x < visible.size.width; ++x) row[x] = ids[x] == id ? 255 : row[x];
    }
    object.whole_pixels =
        tally.pixels_outside + static_cast<std::size_t>(std::ranges::count(mask.pixels, 255));
    return std::move(object);
  }

  EngineState& state_;
  const ViewJob& job_;
  Size size_;
  std::map<std::uint32_t, Tally> tallies_;
  std::vector<std::uint32_t> shown_ids_;
};

}  // namespace

void annotate(EngineState& state, const ViewJob& job) { Annotator(state, job).run(); }

Raster<std::uint8_t> whole_mask_of(const ObjectAnnotation& object, Size size) {
  const PixelBox& box = object.mask_box;
  if (std::min(box.x, box.y) < 0 || box.x + box.size.width > size.width ||
      box.y + box.size.height > size.height || object.mask.size != box.size) {
    fail("whole_mask_of: the object's mask does not lie inside {}x{}", size.width, size.height);
  }
  Raster<std::uint8_t> mask(size);
  for (int y = 0; y < box.size.height; ++y) {
    std::copy_n(&object.mask.at(0, y), box.size.width, &mask.at(box.x, box.y + y));
  }
  return mask;
}

}  // namespace spinney
