// Light that is aimed at, from the sky's bright parts and from emitters, has sharp shadows and
// little noise. Light that a BSDF's rays find has neither. So the two are filtered apart.
//
// Samples are interleaved: Keller and Heidrich, "Interleaved Sampling", 2001. Every part of the
// picture sends the same directions, so what error is left belongs to a place in the world, and
// does not swim as the camera moves.
//
// The sky's light is also summed as if nothing were in the way. The rasterizer knows that sum
// without noise, so in the open it all cancels: Heitz and others, "Combining Analytic Direct
// Illumination and Stochastic Shadows", 2018.

#include "render/trace/gather.hpp"

#include <bit>

namespace spinney::trace {
namespace {

constexpr int usual_gathered_bounces = 6;
/// The pattern repeats after this many bits of pixels, which the last level of the filter covers.
constexpr int wide_levels = 5;
constexpr int aimed_levels = 4;
/// As for `GatherFilter::run`.
constexpr float least_wide_pixels = 300;
constexpr float least_aimed_pixels = 7;
constexpr float least_lamp_pixels = 2.5f;
constexpr float least_glossy_pixels = 60;
constexpr float least_reflected_pixels = 150;
/// Between these roughnesses, reflections give way to the diffuse light's occlusion.
constexpr float glossy_from = 0.4f;
constexpr float glossy_to = 0.55f;
/// Up to this one, each pixel has its own reflection, and its light is filtered as it is seen.
constexpr float roughest_picture = 0.2f;
constexpr int most_gathered_paths = 1024;
constexpr std::size_t most_soft_shadows = 16;

enum LightPlane : std::uint8_t {
  all_light = GatherFilter::first_free_plane,
  ambient_light = all_light + 3,
  sky_light,  ///< The luminance that arrives.
  open_sky,
  light_plane_count = open_sky + 3,
};

enum ReflectedPlane : std::uint8_t {
  seen_light = GatherFilter::first_free_plane,
  seen_albedo = seen_light + 3,
  reflected_plane_count = seen_albedo + 3,
};

enum LampPlane : std::uint8_t {
  lamp_arriving = GatherFilter::first_free_plane,
  lamp_offered,
  lamp_plane_count,
};

enum GatherDimension : std::uint8_t { for_direction, for_peak, for_emitter, for_lamp };

bool has_surface(const ShadingPoint& point) { return point.normal != Vec3(0); }

struct Place {
  int x;
  int y;
  const ShadingPoint& point;
};

/// A pixel's point, ready to send rays.
struct Probe : Place {
  Spot spot;
  float distance;  ///< From the eye.
  float pixel;
};

/// In its square of four pixels. The first two are on a diagonal.
std::uint32_t rank_in_square(const Place& place) {
  return static_cast<std::uint32_t>(((place.x ^ place.y) & 1) << 1 | (place.y & 1));
}

bool sends(const Place& place, std::uint32_t senders) { return rank_in_square(place) < senders; }

/// What a mirror shows at one pixel.
struct Reflection {
  Vec3 position{0};
  Vec3 normal{0};
  Vec3 albedo{0};
  float distance = 0;
};

/// The shapes of the two lobes, with an albedo of 1.
glsl::Bsdf white_diffuse(const ShadingPoint& point) {
  glsl::Bsdf bsdf{};
  bsdf.factors.base_color = bsdf.metal_f0 = Vec3(1);
  bsdf.normal = point.normal;
  return bsdf;
}

glsl::Bsdf white_glossy(const LitWorld& scene, const ShadingPoint& point) {
  glsl::Bsdf bsdf = white_diffuse(point);
  bsdf.to_eye =
      scene.pass->view.is_orthographic ? scene.world_from_view[2] : glm::normalize(-point.position);
  bsdf.normal = facing(point.normal, bsdf.to_eye);
  bsdf.factors.metallic = 1;
  bsdf.factors.roughness = point.roughness;
  return bsdf;
}

/// Filtering makes a sun's samples differ in strength, which would speckle its shadows. This makes
/// them more alike, and keeps their sum.
void even_out(std::span<LightSample> samples) {
  constexpr float usual_bsdf_pdf = 0.2f;
  const auto strength_of = [](const LightSample& sample) {
    return luminance_of(sample.light) * mis_weight(sample.pdf, usual_bsdf_pdf);
  };
  const auto mean_strength = [&] {
    double sum = 0;
    for (const LightSample& sample : samples) sum += strength_of(sample);
    return static_cast<float>(sum / static_cast<double>(samples.size()));
  };
  const float mean = mean_strength();
  if (!(mean > 0)) return;
  for (LightSample& sample : samples) sample.light *= std::min(mean / strength_of(sample), 8.0f);
  const float scale = mean / mean_strength();
  for (LightSample& sample : samples) sample.light *= scale;
}

class SheetWork {
 public:
  SheetWork(const LightGatherer::Job& job, Sheet& sheet, Workers& workers, GatherFilter& filter,
            Planes& wide, Planes& aimed)
      : job_(job),
        scene_(job.scene),
        sheet_(sheet),
        workers_(workers),
        filter_(filter),
        wide_(wide),
        aimed_(aimed),
        paths_(static_cast<std::uint32_t>(
            std::min(job.tracing.paths.value_or(1), most_gathered_paths))),
        seed_(scrambled(job.tracing.seed)),
        settings_{.bounces = job.tracing.bounces.value_or(usual_gathered_bounces),
                  .persistence = 2,
                  .least_roughness = 0.4f,
                  .brightest = scene_.pass->look.white() * 8,
                  .unrefracted_pdf = 0} {
    if (!scene_.sky.can_be_sampled()) return;
    peaks_.resize(std::size_t{std::bit_ceil(paths_)} << 2 * wide_levels);
    parallel_for_in_chunks(peaks_.size(), 4096, [&](std::size_t number) {
      peaks_[number] =
          scene_.sky.sample(sampler_of(static_cast<std::uint32_t>(number)).point(for_peak));
    });
    even_out(peaks_);
  }

  void gather_diffuse();
  void gather_soft_shadows();
  void gather_glossy();

 private:
  /// `share` is its part of the job's progress.
  template <class Body>
  void for_each_point(const Body& body, double share = 0);
  [[nodiscard]] Probe probe_at(const Place& place) const;
  void set_guides(bool is_glossy);
  [[nodiscard]] std::size_t plane_count() const {
    return scene_.sky.shines() ? light_plane_count : sky_light;
  }
  /// Calls `body` with the number of each of the pixel's paths. Of a square of four pixels,
  /// `senders` send any.
  template <class Body>
  void for_each_path(const Place& place, std::uint32_t senders, const Body& body) const;
  [[nodiscard]] Sampler sampler_of(std::uint32_t number) const { return {number, seed_}; }
  /// Returns the share that arrives, and adds the sample's nearness.
  Vec3 shadow_of(const Probe& probe, const LightSample& sample, float& nearness) const;
  void aim(const Probe& probe, const Scatterer& lobe, std::uint32_t number, Planes& planes,
           bool adds_nearness) const;
  /// Adds all but the light that the path's surfaces reflect. It returns the path, with its weight.
  PathLight send(const Probe& probe, const Scatterer& lobe, const Sampler& sampler, bool is_glossy);
  void sample_shadow(const DrawLight& lamp, const Place& place, std::uint32_t rounds);
  void gather_soft_shadow(const DrawLight& lamp, std::vector<float>& shares);
  void filter_reflections(std::span<const Reflection> reflections);

  const LightGatherer::Job& job_;
  const LitWorld& scene_;
  Sheet& sheet_;
  Workers& workers_;
  GatherFilter& filter_;
  Planes& wide_;
  Planes& aimed_;
  std::uint32_t paths_;
  std::uint64_t seed_;
  PathSettings settings_;
  /// The samples of the sky, by path, since each is sent from many pixels.
  std::vector<LightSample> peaks_;
};

/// The means at a pixel.
struct Gathered {
  Vec3 light{0};
  float sky = 0;
  Vec3 open{0};

  void add(const Planes& planes, int x, int y) {
    const float count = planes.at(GatherFilter::sample_count, x, y);
    if (!(count > 0)) return;
    light += planes.vector_at(all_light, x, y) / count;
    if (planes.count() < light_plane_count) return;
    sky += planes.at(sky_light, x, y) / count;
    open += planes.vector_at(open_sky, x, y) / count;
  }

  /// As in `Corrections`.
  [[nodiscard]] Vec4 correction() const {
    const float openness = luminance_of(open) > 0 ? std::min(sky / luminance_of(open), 1.0f) : 1;
    return {light - open * openness, openness};
  }
};

void add_sky(Planes& planes, const Probe& probe, const Vec3& open, const Vec3& arriving) {
  planes.add_vector(all_light, probe.x, probe.y, open * arriving);
  planes.add_vector(open_sky, probe.x, probe.y, open);
  planes.at(sky_light, probe.x, probe.y) += luminance_of(open * arriving);
}

template <class Body>
void SheetWork::for_each_point(const Body& body, double share) {
  Progress* progress = share > 0 ? job_.list.progress : nullptr;
  const double before = progress != nullptr ? progress->share() : 0;
  workers_.for_each(
      static_cast<std::size_t>(sheet_.size.height), [&](std::size_t row, std::size_t) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < sheet_.size.width && !job_.list.is_cancelled(); ++x) {
          const ShadingPoint& point = sheet_.points[sheet_.size.index(x, y)];
          if (has_surface(point)) body(Place{x, y, point});
        }
        if (progress != nullptr) {
          progress->advance_to(before + share * job_.list.share * y / sheet_.size.height);
        }
      });
}

Probe SheetWork::probe_at(const Place& place) const {
  const ShadingPoint& point = place.point;
  const float distance = glm::length(point.position);
  return {place, spot_of(scene_, point.position, point.face_normal, point.bulge), distance,
          scene_.pixel_at(distance)};
}

void SheetWork::set_guides(bool is_glossy) {
  filter_.set_guides(sheet_.size, [&](int x, int y, GatherFilter::Guide& guide) {
    const ShadingPoint& point = sheet_.points[sheet_.size.index(x, y)];
    if (!has_surface(point) || (is_glossy && point.roughness >= glossy_to)) return false;
    const float alpha = point.roughness * point.roughness;
    guide = {point.position,
             is_glossy ? point.normal : point.face_normal,
             scene_.pixel_at(glm::length(point.position)),
             is_glossy ? 1 / (alpha * alpha + 0.01f) : 4,
             point.is_foliage,
             is_glossy ? 0.03f + glm::smoothstep(0.08f, 0.3f, point.roughness) : 1};
    return true;
  });
}

template <class Body>
void SheetWork::for_each_path(const Place& place, std::uint32_t senders, const Body& body) const {
  if (!sends(place, senders)) return;
  constexpr int mask = (1 << (wide_levels - 1)) - 1;
  const std::uint32_t square = Sampler::morton(place.x >> 1 & mask, place.y >> 1 & mask);
  const std::uint32_t first = (square * senders + rank_in_square(place)) * std::bit_ceil(paths_);
  for (std::uint32_t path = 0; path < paths_; ++path) body(first + path);
}

Vec3 SheetWork::shadow_of(const Probe& probe, const LightSample& sample, float& nearness) const {
  const RayOptions options = {.leaves_impostor = true, .passes_domes = sample.is_lamp};
  const Ray ray = probe.spot.shadow_ray(sample.direction, sample.distance,
                                        glm::dot(sample.direction, probe.point.normal) > 0);
  const Hit hit = ray.far > 0 ? intersect(scene_.world, ray, options) : Hit();
  if (!hit) return Vec3(1);
  // The density tells the light's size in the sky, and with that the penumbra's width.
  // A large light is noisy, so even its shadows' roots are filtered.
  const float spread = 1 / std::sqrt(pi_f * sample.pdf);
  nearness += std::min({probe.pixel / (hit.distance * spread * 0.7f), 0.04f / spread, 2.0f});
  const TracedMaterial& material = *hit.instance.part->material;
  if (!material.is_glass() && material.given->alpha_mode != AlphaMode::blend) return Vec3(0);
  return transmittance(scene_.world, ray, options, true);
}

void SheetWork::aim(const Probe& probe, const Scatterer& lobe, std::uint32_t number, Planes& planes,
                    bool adds_nearness) const {
  float nearness = 0;
  const auto reflected = [&](const LightSample& sample) {
    if (!sample) return Vec3(0);
    const Scatterer::Value value = lobe.evaluate(sample.direction);
    return (value.diffuse + value.glossy) * sample.light * mis_weight(sample.pdf, value.pdf);
  };
  if (scene_.sky.can_be_sampled()) {
    const LightSample& sample = peaks_[number];
    if (const Vec3 open = reflected(sample); open != Vec3(0)) {
      add_sky(planes, probe, open, shadow_of(probe, sample, nearness));
    }
  }
  if (scene_.emitters.can_be_sampled() && !probe.point.is_catcher) {
    const LightSample sample =
        scene_.emitters.sample(probe.spot.position, sampler_of(number).point(for_emitter));
    if (const Vec3 open = reflected(sample); open != Vec3(0)) {
      planes.add_vector(all_light, probe.x, probe.y, open * shadow_of(probe, sample, nearness));
    }
  }
  if (adds_nearness) planes.at(GatherFilter::nearness, probe.x, probe.y) += nearness;
}

PathLight SheetWork::send(const Probe& probe, const Scatterer& lobe, const Sampler& sampler,
                          bool is_glossy) {
  const auto& [x, y, point] = static_cast<const Place&>(probe);
  const Spot& spot = probe.spot;
  const float distance = probe.distance;
  wide_.at(GatherFilter::sample_count, x, y) += 1;
  const Scatterer::Sample sample = lobe.sample(sampler.point(for_direction), 0);
  if (!sample) return {};
  const float weight = (sample.diffuse + sample.glossy).x;
  const float below =
      point.is_foliage ? 0 : std::min(glm::dot(sample.direction, spot.face_normal), 0.0f);
  const Ray ray = spot.ray_toward(sample.direction - spot.face_normal * (2 * below));
  PathLight light = follow_path(
      scene_, point.is_catcher ? PathSettings() : settings_, sampler, ray,
      PathStart{sample.pdf, distance, !is_glossy || point.roughness > roughest_picture});
  if (scene_.sky.shines()) {
    const Sky::Value sky = scene_.sky.toward(sample.direction);
    add_sky(wide_, probe, sky.radiance * (weight * mis_weight(sample.pdf, sky.pdf)), light.escaped);
  }
  if (!point.is_catcher) wide_.add_vector(all_light, x, y, light.emitted * weight);
  wide_.at(ambient_light, x, y) +=
      ambient_share(light.first_distance, scene_.picture_height_at(distance));
  const float spread = is_glossy ? 2 * point.roughness * point.roughness : 0.5f;
  // What is out of the way must not widen a sharp reflection's filter.
  const float reach =
      spread * (is_glossy ? std::min(light.first_distance, distance) : light.first_distance);
  wide_.at(GatherFilter::nearness, x, y) += std::min(probe.pixel / reach, is_glossy ? 2 : 0.25f);

  const Vec3 reflected = (light.total() - light.emitted) * weight;
  const float peak = glsl::largest(reflected);
  light.indirect = reflected * (peak > settings_.brightest ? settings_.brightest / peak : 1);
  return light;
}

void SheetWork::gather_diffuse() {
  const bool aims = scene_.sky.can_be_sampled() || scene_.emitters.can_be_sampled();
  wide_.reset(sheet_.size, plane_count());
  if (aims) aimed_.reset(sheet_.size, plane_count());
  for_each_point(
      [&](const Place& place) {
        const std::uint32_t senders = place.point.is_foliage ? 1 : 2;
        if (!aims && !sends(place, senders)) return;
        const Probe probe = probe_at(place);
        const glsl::Bsdf bsdf = white_diffuse(probe.point);
        const Scatterer lobe(bsdf);
        for_each_path(probe, senders, [&](std::uint32_t number) {
          wide_.add_vector(all_light, probe.x, probe.y,
                           send(probe, lobe, sampler_of(number), false).indirect);
        });
        if (!aims) return;
        for_each_path(probe, 4, [&](std::uint32_t number) {
          aimed_.at(GatherFilter::sample_count, probe.x, probe.y) += 1;
          aim(probe, lobe, number, aimed_, true);
        });
      },
      0.6);
  set_guides(false);
  filter_.run(wide_, wide_levels, least_wide_pixels);
  if (aims) filter_.run(aimed_, aimed_levels, least_aimed_pixels);

  sheet_.corrections.resize(sheet_.size.area());
  sheet_.ambient_shares.resize(sheet_.size.area());
  for_each_point([&](const Place& place) {
    Gathered gathered;
    gathered.add(wide_, place.x, place.y);
    if (aims) gathered.add(aimed_, place.x, place.y);
    const float count = wide_.at(GatherFilter::sample_count, place.x, place.y);
    const Vec4 correction = gathered.correction();
    const std::size_t index = sheet_.size.index(place.x, place.y);
    sheet_.corrections[index] = {correction, correction};
    sheet_.ambient_shares[index] =
        count > 0 ? wide_.at(ambient_light, place.x, place.y) / count : 1;
  });
}

/// Sets the pixel to the mean of `rounds` samples for each of its paths.
void SheetWork::sample_shadow(const DrawLight& lamp, const Place& place, std::uint32_t rounds) {
  const Probe probe = probe_at(place);
  Vec3 sums(0);  // The nearness, and the light with and without shadows.
  for_each_path(probe, 4, [&](std::uint32_t path) {
    for (std::uint32_t round = 0; round < rounds; ++round) {
      const LightSample sample =
          sample_lamp(lamp, probe.spot.position, sampler_of(path * rounds + round).point(for_lamp));
      const float cosine = glm::dot(sample.direction, probe.point.normal);
      // Light from behind counts only where there is no other, on a leaf that lets it through.
      const float light = luminance_of(sample.light) * (cosine > 0 ? cosine : -1e-3f * cosine);
      if (!(light > 0)) continue;
      sums.y += light * luminance_of(shadow_of(probe, sample, sums.x));
      sums.z += light;
    }
  });
  sums /= static_cast<float>(rounds * paths_);
  aimed_.at(GatherFilter::sample_count, place.x, place.y) = 1;
  aimed_.at(GatherFilter::nearness, place.x, place.y) = sums.x;
  aimed_.at(lamp_arriving, place.x, place.y) = sums.y;
  aimed_.at(lamp_offered, place.x, place.y) = sums.z;
}

/// One sample for each pixel finds the penumbras, and those then get more.
void SheetWork::gather_soft_shadow(const DrawLight& lamp, std::vector<float>& shares) {
  constexpr std::uint32_t penumbra_rounds = 8;
  const Size size = sheet_.size;
  const auto find_shares = [&] {
    for_each_point([&](const Place& place) {
      const float all = aimed_.at(lamp_offered, place.x, place.y);
      shares[size.index(place.x, place.y)] =
          all > 0 ? aimed_.at(lamp_arriving, place.x, place.y) / all : 1;
    });
  };
  shares.assign(size.area(), 1);
  aimed_.reset(size, lamp_plane_count);
  for_each_point([&](const Place& place) { sample_shadow(lamp, place, 1); });
  find_shares();
  for_each_point([&](const Place& place) {
    bool differs = false;
    for (int y = std::max(place.y - 2, 0); y <= std::min(place.y + 2, size.height - 1); ++y) {
      for (int x = std::max(place.x - 2, 0); x <= std::min(place.x + 2, size.width - 1); ++x) {
        differs |= std::abs(shares[size.index(x, y)] - shares[size.index(place.x, place.y)]) > 0.1f;
      }
    }
    if (differs) sample_shadow(lamp, place, place.point.is_foliage ? 2 : penumbra_rounds);
  });
  filter_.run(aimed_, aimed_levels, least_lamp_pixels);
  find_shares();
}

void SheetWork::gather_soft_shadows() {
  const std::span lamps = scene_.lamps.all();
  sheet_.soft_shadows.assign(lamps.size(), {});
  for (std::size_t number = 0, count = 0; number < lamps.size() && count < most_soft_shadows;
       ++number) {
    if (!has_size(lamps[number])) continue;
    ++count;
    gather_soft_shadow(lamps[number], sheet_.soft_shadows[number]);
  }
}

/// Filters the light on what mirrors show, which would blur if the mirrors' were filtered.
void SheetWork::filter_reflections(std::span<const Reflection> reflections) {
  filter_.set_guides(sheet_.size, [&](int x, int y, GatherFilter::Guide& guide) {
    const Reflection& seen = reflections[sheet_.size.index(x, y)];
    // A curved mirror takes in much more with each pixel.
    guide = {seen.position, seen.normal, 4 * scene_.pixel_at(seen.distance), 4, false};
    return seen.distance > 0;
  });
  filter_.run(aimed_, aimed_levels, least_reflected_pixels);
  for_each_point([&](const Place& place) {
    const Reflection& seen = reflections[sheet_.size.index(place.x, place.y)];
    if (seen.distance == 0) return;
    wide_.add_vector(all_light, place.x, place.y,
                     seen.albedo * aimed_.vector_at(seen_light, place.x, place.y) /
                         aimed_.vector_at(seen_albedo, place.x, place.y));
  });
}

void SheetWork::gather_glossy() {
  const auto is_smoother_than = [&](float roughness) {
    return std::ranges::any_of(sheet_.points, [&](const ShadingPoint& point) {
      return has_surface(point) && point.roughness < roughness;
    });
  };
  if (!is_smoother_than(glossy_to)) return;
  const bool has_pictures = is_smoother_than(roughest_picture);
  std::vector<Reflection> reflections(has_pictures ? sheet_.size.area() : 0);
  if (has_pictures) aimed_.reset(sheet_.size, reflected_plane_count);
  wide_.reset(sheet_.size, plane_count());
  for_each_point(
      [&](const Place& place) {
        if (place.point.roughness >= glossy_to) return;
        const Probe probe = probe_at(place);
        const glsl::Bsdf bsdf = white_glossy(scene_, probe.point);
        const Scatterer lobe(bsdf);
        const bool is_picture = probe.point.roughness < roughest_picture;
        for_each_path(probe, is_picture ? 4 : (probe.point.is_foliage ? 1 : 2),
                      [&](std::uint32_t number) {
                        aim(probe, lobe, number, wide_, false);
                        const PathLight light = send(probe, lobe, sampler_of(number), true);
                        if (!is_picture || light.distance == 0) {
                          return wide_.add_vector(all_light, probe.x, probe.y, light.indirect);
                        }
                        const Vec3 albedo = light.diffuse_albedo + light.glossy_albedo + 1e-3f;
                        Reflection& seen = reflections[sheet_.size.index(probe.x, probe.y)];
                        seen = {light.position, light.normal, seen.albedo + albedo, light.distance};
                        aimed_.at(GatherFilter::nearness, probe.x, probe.y) = 1;
                        aimed_.add_vector(seen_light, probe.x, probe.y, light.indirect);
                        aimed_.add_vector(seen_albedo, probe.x, probe.y, albedo);
                      });
      },
      0.4);
  if (has_pictures) filter_reflections(reflections);
  set_guides(true);
  filter_.run(wide_, aimed_levels, least_glossy_pixels);
  for_each_point([&](const Place& place) {
    if (place.point.roughness >= glossy_to ||
        !(wide_.at(GatherFilter::sample_count, place.x, place.y) > 0)) {
      return;
    }
    Gathered gathered;
    gathered.add(wide_, place.x, place.y);
    Vec4& glossy = sheet_.corrections[sheet_.size.index(place.x, place.y)].glossy;
    glossy = glm::mix(gathered.correction(), glossy,
                      glm::smoothstep(glossy_from, glossy_to, place.point.roughness));
  });
}

}  // namespace

Spot spot_of(const LitWorld& scene, const Vec3& position, const Vec3& face_normal,
             const Vec3& bulge) {
  const Vec3 in_world = position + scene.world.eye();
  const float distance = glsl::largest(magnitudes(position));
  // A tenth of a pixel hides the rasterizer's rounding, unless the view is very narrow.
  const float lift = std::clamp(scene.pixel_at(distance) / 10, 1e-6f * distance, 1e-4f * distance);
  return {in_world, face_normal, bulge, lift + 2e-6f * glsl::largest(magnitudes(in_world))};
}

void LightGatherer::gather(const Job& job, Sheet& sheet) {
  SheetWork work(job, sheet, workers_, filter_, wide_, aimed_);
  work.gather_diffuse();
  work.gather_soft_shadows();  // With the same guides.
  work.gather_glossy();
}

}  // namespace spinney::trace
