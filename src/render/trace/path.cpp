// A path tracer with next event estimation. At each surface it takes one sample of the lamps, one
// of the sky and one of the emissive triangles, and combines each with the BSDF's by multiple
// importance sampling: Veach, "Robust Monte Carlo Methods for Light Transport Simulation", 1997.

#include "render/trace/path.hpp"

#include <utility>

namespace spinney::trace {
namespace {

using glsl::largest;

/// Clear glass uses no bounce, or stacks of it would go black. This bounds the surfaces in all.
constexpr int most_free_surfaces = 48;
/// Up to this roughness, a reflection or refraction is taken to show a picture.
constexpr float roughest_mirror = 0.13f;
constexpr float least_matt_roughness = 0.55f;
constexpr int stratified_bounces = 3;
constexpr int catcher_rounds = 3;

enum Dimension : std::uint8_t {
  for_bsdf,
  for_lamps,
  for_sky,
  for_emitters,
  for_roulette,
  for_glass,
  for_blending,
  dimensions_a_surface,
};
enum PathDimension : std::uint8_t {
  for_dissolve = first_path_dimension,
  for_wavelength,
  for_surfaces
};

float fog_share(const Fog& fog, float distance) {
  if (const auto* linear = std::get_if<LinearFog>(&fog.thickness)) {
    return glm::smoothstep(static_cast<float>(linear->near.in_meters()),
                           static_cast<float>(linear->far.in_meters()), distance);
  }
  const float thickness =
      distance * static_cast<float>(std::get<ExponentialFog>(fog.thickness).density);
  return 1 - std::exp(-thickness * thickness);
}

/// The colour of a place in the spectrum, from 0 for violet to 1 for red. Its mean is white.
Vec3 spectral_color(float place) {
  const float green = std::max(1 - 3 * std::abs(place - 0.5f), 0.0f);
  return 3.0f * Vec3(place > 0.5f ? 1 - green : 0, green, place > 0.5f ? 0 : 1 - green);
}

class Path {
 public:
  Path(const LitWorld& scene, const PathSettings& settings, const Sampler& sampler, const Ray& ray,
       const std::optional<PathStart>& start, PathLight& light);

  void follow() {
    while (step()) dimension_ += dimensions_a_surface;
  }

 private:
  /// Takes the ray to the next surface, and makes the next ray. Returns whether there is one.
  bool step();
  void escape();
  void catch_shadow(const Surface& surface);
  void split_wavelengths(const Surface& surface);
  void note_surface(const Surface& surface, const Scatterer& scatterer);
  void add_direct_light(const Surface& surface, const Scatterer& scatterer,
                        const Boundary& boundary);
  void add_light(const LightSample& sample, const Surface& surface, const Scatterer& scatterer);
  bool scatter(const Surface& surface, const Scatterer& scatterer, const Scatterer::Sample& sample);
  bool survives_roulette();
  /// For light that has come along the ray.
  void add_arrived(const Vec3& radiance);
  void add_bounced(Vec3 light);
  // After a few bounces, stratifying gains less than it costs.
  [[nodiscard]] Vec2 point(Dimension use) const {
    return scatterings_ < stratified_bounces ? sampler_.point(dimension_ + use)
                                             : sampler_.white_noise(dimension_ + use);
  }
  [[nodiscard]] float number(Dimension use) const {
    return scatterings_ < stratified_bounces ? sampler_.number(dimension_ + use)
                                             : sampler_.white_noise(dimension_ + use).x;
  }
  [[nodiscard]] bool shows_sky() const {
    return std::holds_alternative<EnvironmentBackground>(scene_.pass->look.background);
  }
  [[nodiscard]] bool is_seen_as_background(const LightSample& sample) const {
    return is_from_camera_ && is_direct_view_ && std::isinf(sample.distance) && !shows_sky();
  }

  const LitWorld& scene_;
  const PathSettings& settings_;
  const Sampler& sampler_;
  PathLight& light_;

  Ray ray_;
  RayOptions options_;
  std::uint32_t dimension_ = for_surfaces;
  Vec3 throughput_{1};
  float distance_ = 0;  ///< From the eye.
  int bounces_left_;
  int surfaces_ = 0;
  int scatterings_ = 0;
  float wavelength_ = 0;
  Vec3 absorption_{0};

  // Of the last surface that turned it, for MIS. The density is 0 at the camera.
  Vec3 from_;
  float pdf_ = 0;
  float straight_distance_ = 0;  ///< From there to the ray's origin, through clear sheets.

  bool is_from_camera_;
  bool is_direct_view_ = true;    ///< It has only gone straight, or from the camera through glass.
  bool is_spread_ = false;        ///< A rough lobe has turned it.
  bool has_had_ambient_ = false;  ///< Ambient light does not bounce.
  bool skips_lamps_ = false;      ///< Shadow rays have already found them through the glass behind.
  bool is_splitting_ = false;     ///< It is at the surface of `PathLight`.
  bool is_all_diffuse_ = false;   ///< That surface is too rough to tell its lobes apart.
  bool is_split_ = false;         ///< It is past the surface of `PathLight`.
  Vec3 diffuse_share_{0};         ///< Of what that surface reflects from the way that it went.
  Vec3 ambient_{0};               ///< What arrives if the ray meets nothing near.
};

Path::Path(const LitWorld& scene, const PathSettings& settings, const Sampler& sampler,
           const Ray& ray, const std::optional<PathStart>& start, PathLight& light)
    : scene_(scene),
      settings_(settings),
      sampler_(sampler),
      light_(light),
      ray_(ray),
      options_{.sampler = &sampler,
               .culls = !start,
               .meets_catchers = !start,
               .leaves_impostor = start.has_value()},
      bounces_left_(settings.bounces + (start ? 0 : 1)),
      from_(ray.origin),
      is_from_camera_(!start) {
  if (start) {
    pdf_ = start->pdf;
    distance_ = start->distance;
    is_spread_ = has_had_ambient_ = start->is_spread;
  } else if (scene.world.has_plants()) {
    options_.dissolve = sampler.number(for_dissolve);
  }
}

bool Path::step() {
  options_.dimension = dimension_ + for_blending;
  const Hit hit = intersect(scene_.world, ray_, options_);
  const float reach = hit.distance;
  if (has_any(ambient_)) {
    add_bounced(std::exchange(ambient_, Vec3(0)) *
                ambient_share(reach, scene_.picture_height_at(distance_)));
  }
  if (scatterings_ > 0 && scene_.lamps.has_sizes() && !skips_lamps_) {
    const bool is_open = !hit || hit.instance.part->material->is_dome();
    add_arrived(scene_.lamps.radiance_along(
        from_, ray_.direction, straight_distance_,
        is_open ? std::numeric_limits<float>::infinity() : straight_distance_ + reach, pdf_));
  }
  if (!hit) {
    escape();
    return false;
  }
  if (bounces_left_ == 0 && hit.instance.part->material->only_reflects()) {
    if (surfaces_ == 0) light_.first_distance = reach;
    return false;
  }
  Surface surface(hit, ray_, scene_.pixel_at(distance_ + reach) * settings_.texture_blur);
  const TracedMaterial& material = surface.material();
  if (material.is_catcher()) {
    catch_shadow(surface);
    return true;
  }
  if (surfaces_++ == 0) light_.first_distance = reach;
  distance_ += reach;
  straight_distance_ += reach;
  options_.leaves_impostor = false;
  if (has_any(absorption_)) throughput_ *= glm::exp(-absorption_ * reach);
  if (const std::optional<Fog>& fog = scene_.pass->fog; fog && is_from_camera_ && is_direct_view_) {
    const float depth =
        scene_.pass->view.oversampling ? distance_ : scene_.depth_of(surface.spot.position);
    light_.fog = material.given->fog ? fog_share(*fog, depth) : 0;
  }
  if (has_any(surface.emission)) {
    add_arrived(surface.emission *
                mis_weight(pdf_, scene_.emitters.pdf_of(hit, surface.triangle,
                                                        surface.spot.position - from_)));
  }
  if (material.given->shading == Shading::unlit || (bounces_left_ == 0 && !material.is_glass())) {
    return false;
  }

  if (is_spread_ && (!material.is_glass() || surface.is_solid_glass())) {
    glsl::MaterialFactors& factors = surface.bsdf.factors;
    factors.roughness = std::max(factors.roughness, settings_.least_roughness);
    factors.clearcoat_roughness = std::max(factors.clearcoat_roughness, settings_.least_roughness);
  }
  split_wavelengths(surface);
  const Boundary boundary = surface.boundary(wavelength_);
  const Scatterer scatterer(surface.bsdf, boundary);
  // Before the lights, so that the processor works on both at once.
  const Scatterer::Sample sample =
      scatterer.sample(point(for_bsdf), material.is_glass() ? number(for_glass) : 0);
  if (!is_split_) note_surface(surface, scatterer);
  if (bounces_left_ > 0) add_direct_light(surface, scatterer, boundary);
  return scatter(surface, scatterer, sample) && survives_roulette();
}

void Path::escape() {
  if (is_direct_view_) light_.fog = 0;
  if (scatterings_ == 0 || (is_direct_view_ && !shows_sky())) {
    light_.escaped = throughput_;
  } else if (scene_.sky.shines()) {
    const Sky::Value sky = scene_.sky.toward(ray_.direction);
    add_arrived(sky.radiance * mis_weight(pdf_, sky.pdf));
  }
}

void Path::add_arrived(const Vec3& radiance) {
  if (scatterings_ == 0) {
    light_.emitted += throughput_ * radiance;
  } else if (is_split_) {
    add_bounced(throughput_ * radiance);
  } else {
    light_.glossy += throughput_ * radiance;
  }
}

void Path::add_bounced(Vec3 light) {
  if (const float peak = largest(light); peak > settings_.brightest && is_spread_) {
    light *= settings_.brightest / peak;
  }
  const Vec3 diffuse = light * diffuse_share_;
  light_.indirect += diffuse;
  light_.glossy += light - diffuse;
}

/// Its alpha is the share of the light that shadows take from a matt surface.
void Path::catch_shadow(const Surface& surface) {
  const Spot& spot = surface.spot;
  const Vec3 normal = surface.bsdf.normal;
  const float ambient = luminance_of(scene_.lamps.ambient_on(normal));
  float open = 0;
  float lost = 0;
  options_.meets_catchers = false;
  const auto add = [&](const LightSample& sample) {
    const float cosine = glm::dot(normal, sample.direction) / pi_f;
    if (!sample || cosine <= 0) return;
    const float light = luminance_of(sample.light) * cosine * mis_weight(sample.pdf, cosine);
    const Ray ray = spot.shadow_ray(sample.direction, sample.distance, true);
    open += light;
    const RayOptions options = {.dissolve = options_.dissolve, .passes_domes = sample.is_lamp};
    lost += light * (1 - luminance_of(transmittance(scene_.world, ray, options, true)));
  };
  for (int round = 0; round < catcher_rounds; ++round, dimension_ += dimensions_a_surface) {
    if (scene_.lamps.can_be_sampled()) {
      LightSample sample = scene_.lamps.sample(spot.position, normal, point(for_lamps));
      sample.pdf = 0;
      add(sample);
    }
    if (scene_.sky.can_be_sampled()) add(scene_.sky.sample(point(for_sky)));
    const Vec3 local = cosine_direction(point(for_bsdf));
    const Vec3 direction = Basis::around(normal).to_world(local);
    const Sky::Value sky = scene_.sky.toward(direction);
    const float light = luminance_of(sky.radiance) * mis_weight(local.z / pi_f, sky.pdf) + ambient;
    open += light;
    lost +=
        light *
        (1 - luminance_of(transmittance(scene_.world, spot.ray_toward(direction), options_, true)));
  }
  light_.is_caught = true;
  light_.shadow = open > 0 ? surface.alpha() * lost / open : 0;
  light_.shadow_color = surface.bsdf.factors.base_color;
}

void Path::split_wavelengths(const Surface& surface) {
  constexpr float violet = 420;
  constexpr float red = 680;
  if (wavelength_ > 0 || surface.material().given->dispersion == 0 || !surface.is_solid_glass()) {
    return;
  }
  const float place = sampler_.number(for_wavelength);
  wavelength_ = glm::mix(violet, red, place);
  throughput_ *= spectral_color(place);
}

void Path::note_surface(const Surface& surface, const Scatterer& scatterer) {
  light_.normal = surface.bsdf.normal;
  light_.position = surface.spot.position;
  light_.distance = distance_;
  const float roughness = environment_roughness(surface.bsdf);
  is_all_diffuse_ = roughness >= least_matt_roughness && surface.bsdf.factors.clearcoat == 0;
  light_.diffuse_albedo = throughput_ * scatterer.diffuse_albedo();
  light_.glossy_albedo = throughput_ * scatterer.glossy_albedo();
  if (is_all_diffuse_) light_.diffuse_albedo += std::exchange(light_.glossy_albedo, Vec3(0));
  light_.saw_glass |= surface.material().is_glass();
  light_.saw_blended |= surface.material().given->alpha_mode == AlphaMode::blend;
  is_splitting_ = roughness > roughest_mirror || largest(scatterer.diffuse_albedo()) > 0.02f;
}

void Path::add_light(const LightSample& sample, const Surface& surface,
                     const Scatterer& scatterer) {
  if (!sample) return;
  const bool is_in_front = glm::dot(sample.direction, surface.bsdf.normal) > 0;
  const Scatterer::Value value = scatterer.evaluate(sample.direction);
  // A light that shadow rays see through glass must not be found through it a second time. Nor can
  // a background that is not the environment show the environment's sun.
  const bool ignores_refraction = sample.pdf == 0 || sample.pdf > settings_.unrefracted_pdf;
  const bool counts_glossy =
      is_in_front || !((ignores_refraction && is_spread_) || is_seen_as_background(sample));
  const Vec3 glossy = counts_glossy ? value.glossy : Vec3(0);
  if (!has_any(value.diffuse + glossy)) return;
  // The face where it leaves will aim at the light for itself.
  const bool enters_glass = !is_in_front && surface.is_front && surface.is_solid_glass();
  const Ray ray = surface.spot.shadow_ray(sample.direction, sample.distance, is_in_front);
  const Vec3 light = throughput_ * sample.light * mis_weight(sample.pdf, value.pdf) *
                     transmittance(scene_.world, ray,
                                   {.dissolve = options_.dissolve, .passes_domes = sample.is_lamp},
                                   ignores_refraction && !enters_glass);
  if (is_split_) {
    add_bounced(light * (value.diffuse + glossy));
  } else {
    light_.direct += light * value.diffuse;
    (is_all_diffuse_ ? light_.direct : light_.glossy) += light * glossy;
  }
}

void Path::add_direct_light(const Surface& surface, const Scatterer& scatterer,
                            const Boundary& boundary) {
  const Vec3& from = surface.spot.position;
  if (scene_.sky.can_be_sampled()) {
    add_light(scene_.sky.sample(point(for_sky)), surface, scatterer);
  }
  if (scene_.emitters.can_be_sampled()) {
    add_light(scene_.emitters.sample(from, point(for_emitters)), surface, scatterer);
  }
  if (!scene_.lamps.can_be_sampled()) return;
  const LightSample sample =
      scene_.lamps.sample(from, scatterer.transmits() ? Vec3(0) : Vec3(surface.bsdf.normal),
                          scene_.lamps.needs_numbers() ? point(for_lamps) : Vec2(0));
  const glsl::MaterialFactors& factors = surface.bsdf.factors;
  const bool is_too_smooth = factors.roughness < min_roughness ||
                             (factors.clearcoat > 0 && factors.clearcoat_roughness < min_roughness);
  if (sample.pdf > 0 || !is_too_smooth) return add_light(sample, surface, scatterer);
  // A light without size gets the highlight that the rasterizers give it.
  glsl::Bsdf rougher = surface.bsdf;
  rougher.factors.roughness = std::max(factors.roughness, min_roughness);
  rougher.factors.clearcoat_roughness = std::max(factors.clearcoat_roughness, min_roughness);
  add_light(sample, surface, Scatterer(rougher, boundary));
}

bool Path::scatter(const Surface& surface, const Scatterer& scatterer,
                   const Scatterer::Sample& sample) {
  if (!sample || surfaces_ > settings_.bounces + most_free_surfaces) return false;
  const Vec3 weight = sample.diffuse + sample.glossy;
  if (sample.lobe == Scatterer::straight) {
    throughput_ *= weight;
    const float far =
        options_.culls ? ray_.far - glm::distance(ray_.origin, surface.spot.position) : ray_.far;
    ray_ = surface.spot.ray_toward(ray_.direction);
    ray_.far = far;
    return true;
  }

  Vec3 direction = sample.direction;
  const Vec3& face_normal = surface.spot.face_normal;
  const bool passes = glm::dot(direction, surface.bsdf.normal) < 0;
  const bool is_diffuse =
      sample.lobe == Scatterer::diffuse || sample.lobe == Scatterer::translucent;
  const bool is_sharp =
      !is_diffuse &&
      (sample.lobe == Scatterer::coat ? surface.bsdf.factors.clearcoat_roughness
                                      : environment_roughness(surface.bsdf)) <= roughest_mirror;
  if (bounces_left_ == 0) return false;
  if (sample.lobe != Scatterer::glass || (surface.is_front && !passes)) --bounces_left_;
  // A smooth normal can send it to the wrong side of the triangle. To stop it would lose light.
  if (const float height = glm::dot(direction, face_normal);
      (height < 0) != passes && !surface.keeps_normals()) {
    direction -= face_normal * (2 * height);
  }
  if (is_diffuse && !has_had_ambient_ && scene_.lamps.has_ambient()) {
    const Vec3 ambient =
        scene_.lamps.ambient_on(passes ? -surface.bsdf.normal : surface.bsdf.normal);
    ambient_ =
        throughput_ / scatterer.chance_of(sample.lobe) *
        (passes ? transmit_ambient(surface.bsdf, ambient) : reflect_ambient(surface.bsdf, ambient));
  }
  has_had_ambient_ |= is_diffuse;
  if (!is_split_ && is_splitting_) {
    is_split_ = true;
    diffuse_share_ = is_all_diffuse_ ? Vec3(1) : sample.diffuse / glm::max(weight, 1e-30f);
  }
  const bool refracts = passes && sample.lobe == Scatterer::glass;
  if (refracts && surface.is_solid_glass()) {
    absorption_ = surface.is_front ? surface.material().absorption : Vec3(0);
  }
  skips_lamps_ = refracts && is_spread_ && settings_.unrefracted_pdf == 0;
  is_direct_view_ &= refracts && is_from_camera_;
  is_spread_ |= !is_sharp && !refracts;
  ++scatterings_;
  throughput_ *= weight;
  options_.culls = options_.meets_catchers = false;
  ray_ = surface.spot.ray_toward(direction);
  from_ = surface.spot.position;
  pdf_ = sample.pdf;
  straight_distance_ = 0;
  return true;
}

bool Path::survives_roulette() {
  const float strength =
      largest(throughput_) * settings_.persistence * (scatterings_ < 2 ? 2.0f : 1.0f);
  if (strength >= 1 || (!is_split_ && strength > 0.02f)) return true;
  if (!(number(for_roulette) < strength)) return false;
  throughput_ /= strength;
  ambient_ /= strength;
  return true;
}

}  // namespace

PathLight follow_path(const LitWorld& scene, const PathSettings& settings, const Sampler& sampler,
                      const Ray& ray, const std::optional<PathStart>& start) {
  PathLight light;
  Path(scene, settings, sampler, ray, start, light).follow();
  const Vec3 all =
      light.total() + light.escaped + light.diffuse_albedo + light.glossy_albedo + light.normal;
  // Geometry at the edge of what floats hold can give anything.
  if (!std::isfinite(all.x + all.y + all.z + light.shadow + light.distance)) light = {};
  return light;
}

}  // namespace spinney::trace
