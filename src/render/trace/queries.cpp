// Instances are boxes whose callbacks send the ray on into another tree. Embree's own have one
// level, cost hundreds of bytes each, and cannot choose a plant's level as a ray arrives.

#include "render/trace/queries.hpp"

#include <bit>

#include "render/trace/surface.hpp"

namespace spinney::trace {
namespace {

struct Query : RayContext {
  Query(const World& in, const Ray& along, const RayOptions& how, RTCFilterFunctionN filter_of_all)
      : RayContext(filter_of_all), world(in), ray(along), options(how) {}

  const World& world;
  const Ray& ray;
  const RayOptions& options;
  Instance entered{};  ///< Its item is null while the ray is among the merged triangles.
  Instance nearest{};

  // For shadows.
  bool is_shadow = false;
  bool ignores_refraction = false;
  Vec3 passing{1};

  [[nodiscard]] Hit hit_of(const RTCHit& found, float distance, const Instance& instance) const {
    if (instance.item != nullptr) return {instance, found.primID, {found.u, found.v}, distance};
    const World::MergedTriangle& merged = world.merged(found.geomID, found.primID);
    const Item& item = world.items()[merged.item];
    return {{&item, item.part}, merged.triangle, {found.u, found.v}, distance, &merged.placed};
  }
};

/// Only single rays are sent, and a packet of one has their layout.
template <class Single, class Packet>
Single& single(Packet* packet) {
  return *reinterpret_cast<Single*>(packet);
}

Query& query_of(EmbreeContext* context) { return *static_cast<Query*>(context); }

Vec3 origin_of(const RTCRay& ray) { return {ray.org_x, ray.org_y, ray.org_z}; }
Vec3 direction_of(const RTCRay& ray) { return {ray.dir_x, ray.dir_y, ray.dir_z}; }

RTCRay embree_ray(const Vec3& origin, const Vec3& direction, float near, float far) {
  return {origin.x,    origin.y, origin.z, near, direction.x, direction.y,
          direction.z, 0,        far,      ~0u,  0,           0};
}

/// Embree reads out of bounds for a ray that is not finite.
[[gnu::always_inline]] inline bool is_sendable(const Vec3& origin, const Vec3& direction) {
  return glm::dot(origin, origin) + glm::dot(direction, direction) < 1e36f;
}

/// Sends a ray, given anew in the tree's own space, and returns whether it met anything. Distances
/// mean the same in every space, since directions are not made unit again.
bool send(Query& query, const Bvh& tree, const Vec3& origin, const Vec3& direction,
          RTCRayHit& outer) {
  if (!is_sendable(origin, direction)) return false;
  RTCRayHit inner;
  inner.ray = embree_ray(origin, direction, outer.ray.tnear, outer.ray.tfar);
  inner.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  tree.intersect(query, inner);
  if (inner.hit.geomID == RTC_INVALID_GEOMETRY_ID) return false;
  outer.ray.tfar = inner.ray.tfar;
  outer.hit = inner.hit;
  outer.hit.geomID = World::item_boxes;
  return true;
}

bool send(Query& query, const Bvh& tree, const Vec3& origin, const Vec3& direction, RTCRay& outer) {
  if (outer.tfar < 0 || !is_sendable(origin, direction)) return false;
  RTCRay inner = embree_ray(origin, direction, outer.tnear, outer.tfar);
  tree.occlude(query, inner);
  outer.tfar = inner.tfar;
  return inner.tfar < 0;
}

const RTCRay& ray_of(RTCRayHit& both) { return both.ray; }
const RTCRay& ray_of(RTCRay& ray) { return ray; }

template <class Outer>
void enter_part(Query& query, const Part& part, const Vec3& origin, const Vec3& direction,
                Outer& outer) {
  query.entered.part = &part;
  if (send(query, *part.shape->bvh, origin, direction, outer)) query.nearest = query.entered;
}

template <class Outer>
void enter_item(Query& query, const Item& item, Outer& outer) {
  const Vec3 origin = item.own_from_world * Vec4(origin_of(ray_of(outer)), 1);
  const Vec3 direction = glm::mat3(item.own_from_world) * direction_of(ray_of(outer));
  query.entered = {&item};
  if (item.crowd != nullptr) {
    send(query, *item.crowd->bvh, origin, direction, outer);
  } else {
    enter_part(query, *item.part, origin, direction, outer);
  }
  query.entered = {};
}

/// As `choose_levels`, with one number for the whole path in place of a sample's dither.
const TracedLevel* level_for(std::span<const TracedLevel> levels, float fade, float distance,
                             float dissolve) {
  float before = 0;
  for (const TracedLevel& level : levels) {
    const float start = std::max(level.end * (1 - fade), before);
    if (distance < start || distance - start < (level.end - start) * dissolve) return &level;
    before = level.end;
  }
  return nullptr;
}

template <class Outer>
void enter_plant(Query& query, Outer& outer) {
  const PlantBlock& block = *query.entered.item->plants;
  const PackedPlant& plant = query.entered.plant();
  const PlantTypeDraw& type = query.world.plant_type(block.first_type + plant.type);
  const TracedLevel* level =
      level_for(query.world.levels_of(type), type.fade, glm::distance(plant.position, block.viewer),
                query.options.dissolve);
  if (level == nullptr) return;
  const Quat back = glm::conjugate(plant.turn());
  const Vec3 shrink = 1.0f / plant.scale;
  const Vec2 lean = query.entered.lean = lean_of(plant, block.wind, type.sway);
  const auto upright = [&](const Vec3& bent) {
    return lean == Vec2(0)
               ? bent
               : Vec3(bent.x - lean.x * bent.y, bent.y / stem_of(lean).y, bent.z - lean.y * bent.y);
  };
  const Vec3 origin = upright(back * (origin_of(ray_of(outer)) - plant.position) * shrink);
  const Vec3 direction = upright(back * direction_of(ray_of(outer)) * shrink);
  if (level->stands_in && query.options.leaves_impostor &&
      glm::all(glm::lessThan(magnitudes(origin - type.bounds.center), type.bounds.half_size))) {
    return;
  }
  for (const Part* part : level->parts) enter_part(query, *part, origin, direction, outer);
}

template <class Outer>
void enter_member(Query& query, std::uint32_t member, Outer& outer) {
  const Item& item = *query.entered.item;
  query.entered.member = member;
  if (item.plants != nullptr) return enter_plant(query, outer);
  const Affine& inverse = item.crowd->inverses[member];
  enter_part(query, *item.part, inverse * Vec4(origin_of(ray_of(outer)), 1),
             glm::mat3(inverse) * direction_of(ray_of(outer)), outer);
}

Hit candidate_of(const Query& query, const RTCFilterFunctionNArguments* arguments) {
  return query.hit_of(single<RTCHit>(arguments->hit), single<RTCRay>(arguments->ray).tfar,
                      query.entered);
}

void cull_hit(const RTCFilterFunctionNArguments* arguments) {
  const Query& query = query_of(arguments->context);
  const Hit hit = candidate_of(query, arguments);
  const Side side = hit.instance.part->side;
  if (side == Side::both) return;
  const RTCHit& found = single<RTCHit>(arguments->hit);
  bool is_front = glm::dot(Vec3(found.Ng_x, found.Ng_y, found.Ng_z),
                           direction_of(single<RTCRay>(arguments->ray))) < 0;
  // Merged triangles are in the world's space, where a mirror has reversed their winding.
  if (hit.placed != nullptr) is_front ^= hit.placed->handedness < 0;
  if (is_front != (side == Side::front)) *arguments->valid = 0;
}

/// Whether a shadow ray goes on. It is dimmed by just what a path would lose there.
bool lets_light_through(Query& query, const Hit& hit, float alpha) {
  Vec3 passing(1 - alpha);
  if (hit.instance.part->material->is_glass()) {
    passing += alpha * Surface(hit, query.ray, 0).clearness(query.ignores_refraction);
  }
  query.passing *= passing;
  return glsl::largest(query.passing) > 0;
}

bool is_met(Query& query, const Hit& hit) {
  const TracedMaterial& material = *hit.instance.part->material;
  if (material.is_catcher()) return query.options.meets_catchers;
  if (query.options.passes_domes && material.is_dome()) return false;
  const AlphaMode mode = material.given->alpha_mode;
  float alpha = mode == AlphaMode::opaque ? 1 : alpha_at(hit);
  if (mode == AlphaMode::mask) {
    if (alpha < material.alpha_cutoff) return false;
    alpha = 1;
  }
  if (query.is_shadow) {
    return (alpha >= 1 && !material.is_glass()) || !lets_light_through(query, hit, alpha);
  }
  if (alpha >= 1 || query.options.sampler == nullptr) return alpha > 0;
  // Each triangle has a dimension of its own, so that layers are independent and yet stratified.
  const auto item = static_cast<std::uint64_t>(hit.instance.item - query.world.items().data());
  return query.options.sampler->number(hash_of(item << 32 | hit.instance.member, hit.triangle,
                                               query.options.dimension)) < alpha;
}

}  // namespace

void filter_hit(const RTCFilterFunctionNArguments* arguments) {
  Query& query = query_of(arguments->context);
  if (!is_met(query, candidate_of(query, arguments))) *arguments->valid = 0;
}

void intersect_item(const RTCIntersectFunctionNArguments* arguments) {
  Query& query = query_of(arguments->context);
  enter_item(query, query.world.boxed_item(arguments->primID),
             single<RTCRayHit>(arguments->rayhit));
}

void occlude_item(const RTCOccludedFunctionNArguments* arguments) {
  Query& query = query_of(arguments->context);
  enter_item(query, query.world.boxed_item(arguments->primID), single<RTCRay>(arguments->ray));
}

void intersect_member(const RTCIntersectFunctionNArguments* arguments) {
  enter_member(query_of(arguments->context), arguments->primID,
               single<RTCRayHit>(arguments->rayhit));
}

void occlude_member(const RTCOccludedFunctionNArguments* arguments) {
  enter_member(query_of(arguments->context), arguments->primID, single<RTCRay>(arguments->ray));
}

Hit intersect(const World& world, const Ray& ray, const RayOptions& options) {
  if (!is_sendable(ray.origin, ray.direction)) return {};
  Query query(world, ray, options, options.culls ? cull_hit : nullptr);
  RTCRayHit both;
  both.ray = embree_ray(ray.origin, ray.direction, ray.near, ray.far);
  both.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  world.top().intersect(query, both);
  if (both.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  return query.hit_of(both.hit, both.ray.tfar,
                      both.hit.geomID == World::item_boxes ? query.nearest : Instance());
}

Vec3 transmittance(const World& world, const Ray& ray, const RayOptions& options,
                   bool ignores_refraction) {
  if (!is_sendable(ray.origin, ray.direction) || !(ray.far > ray.near)) return Vec3(1);
  Query query(world, ray, options, nullptr);
  query.is_shadow = true;
  query.ignores_refraction = ignores_refraction;
  RTCRay shadow = embree_ray(ray.origin, ray.direction, ray.near, ray.far);
  world.top().occlude(query, shadow);
  return shadow.tfar < 0 ? Vec3(0) : query.passing;
}

}  // namespace spinney::trace
