// Filters a material's maps as Vulkan specifies, with the level of detail from the longer of a
// pixel's two sides in the texture. Anisotropic filtering takes several such lookups along that
// side, each from a finer level.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/texturing.cpp"
#include <hwy/foreach_target.h>

#include "core/srgb.hpp"
#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE Coordinates transformed(const Coordinates& in, const glm::mat3x2& matrix) {
  const Float u_by_u = splat(matrix[0].x);
  const Float u_by_v = splat(matrix[1].x);
  const Float v_by_u = splat(matrix[0].y);
  const Float v_by_v = splat(matrix[1].y);
  return {u_by_u * in.u + u_by_v * in.v + splat(matrix[2].x),
          v_by_u * in.u + v_by_v * in.v + splat(matrix[2].y),
          u_by_u * in.du_dx + u_by_v * in.dv_dx,
          v_by_u * in.du_dx + v_by_v * in.dv_dx,
          u_by_u * in.du_dy + u_by_v * in.dv_dy,
          v_by_u * in.du_dy + v_by_v * in.dv_dy};
}

/// The 2 × 2 texels that a filter reads from one mip level.
struct TexelSquare {
  PerLane<std::uint32_t> top_left;
  std::array<Float, 4> weights;  ///< Row by row.
};

/// The weights of all its squares sum to 1.
using Footprint = std::span<const TexelSquare>;

/// The squares of the lengths of a pixel's two sides, in the finest level's texels.
struct PixelSides {
  Float across;
  Float down;

  HWY_INLINE PixelSides(const Coordinates& at, const MipLevel& top) {
    const Float width = splat(static_cast<float>(top.width * top.width));
    const Float height = splat(static_cast<float>(top.height * top.height));
    across = at.du_dx * at.du_dx * width + at.dv_dx * at.dv_dx * height;
    down = at.du_dy * at.du_dy * width + at.dv_dy * at.dv_dy * height;
  }
  [[nodiscard]] HWY_INLINE Float longer() const {
    return clamp(hn::IfThenElse(across > down, across, down), 1, 0x1p40f);
  }
  [[nodiscard]] HWY_INLINE Float shorter() const {
    return clamp(hn::IfThenElse(across > down, down, across), 1, 0x1p40f);
  }
};

/// From 0, where texels are a pixel wide or wider, to `last`. `squared` is at least 1.
HWY_INLINE Float level_of_detail(Float squared, float last) {
  // The exponent, and a parabola through the ends of log2 on the mantissa: within 0.004 of a level.
  const Int bits = hn::BitCast(ints, squared);
  const Float fraction = to_float(bits & splat(0x7fffff)) * splat(0x1p-23f);
  const Float logarithm = to_float(hn::ShiftRight<23>(bits) - splat(127)) +
                          fraction * (splat(1.3466f) - splat(0.3466f) * fraction);
  return hn::Min(logarithm * splat(0.5f), splat(last));
}

/// Brings a coordinate into the range from 0 to 1, whatever it was.
HWY_INLINE Float wrapped(Float coordinate, Wrap wrap) {
  if (wrap == Wrap::repeat) return saturate(coordinate - hn::Floor(coordinate));
  if (wrap == Wrap::clamp) return saturate(coordinate);
  const Float half = coordinate * splat(0.5f);
  return saturate(splat(1.0f) - hn::Abs(splat(1.0f) - (half - hn::Floor(half)) * splat(2.0f)));
}

/// How that result changes with the coordinate: 1, -1 or 0.
HWY_INLINE Float wrap_slope(Float coordinate, Wrap wrap) {
  const Float one = splat(1.0f);
  if (wrap == Wrap::repeat) return one;
  if (wrap == Wrap::clamp) return hn::IfThenElseZero(saturate(coordinate) == coordinate, one);
  const Float half = coordinate * splat(0.5f);
  return hn::IfThenElse(half - hn::Floor(half) < splat(0.5f), one, hn::Neg(one));
}

/// The first of two neighbouring texels along one axis, and the second one's share.
struct Pair {
  Int first;
  Float share;
};

HWY_INLINE Pair pair_at(Float coordinate, Float size, Wrap wrap) {
  Float position = coordinate * size - splat(0.5f);
  if (wrap != Wrap::repeat) position = hn::Min(hn::Max(position, splat(0.0f)), size - splat(1.0f));
  const Float floor = hn::Floor(position);
  return {to_int(hn::IfThenElse(floor < splat(0.0f), floor + size, floor)), position - floor};
}

HWY_INLINE Float snapped(Float share, FloatMask is_nearest) {
  return hn::IfThenElse(is_nearest, hn::IfThenElseZero(share >= splat(0.5f), splat(1.0f)), share);
}

/// The lanes' form of `MipLevel`.
struct LevelLanes {
  Int first_texel;
  Int width;
  Int height;
  Int strip_length;

  [[nodiscard]] HWY_INLINE Int index(Int x, Int y) const {
    return first_texel + hn::ShiftRight<MipLevel::strip_bits>(x) * strip_length +
           hn::ShiftLeft<MipLevel::strip_bits>(y) + y + (x & splat(MipLevel::strip_width - 1));
  }
};

HWY_INLINE LevelLanes lanes_of(const MipLevel& level) {
  return {splat(level.first_texel), splat(level.width), splat(level.height),
          splat(level.strip_length)};
}

HWY_INLINE LevelLanes lanes_of(const MipLevel* levels, Int level) {
  PerLane<std::uint32_t> numbers;
  store(level, numbers.data());
  const Float4 row = load_rows([&](std::size_t lane) { return levels + numbers[lane]; });
  return {hn::BitCast(ints, row.xyz.x), hn::BitCast(ints, row.xyz.y), hn::BitCast(ints, row.xyz.z),
          hn::BitCast(ints, row.w)};
}

/// A place in a texture, from 0 to 1.
struct Lookup {
  Float u;
  Float v;
  FloatMask is_nearest;
};

HWY_INLINE void find_square(const Sampler& sampler, const LevelLanes& level, const Lookup& at,
                            Float weight, TexelSquare& square) {
  Pair x = pair_at(at.u, to_float(level.width), sampler.wrap_u);
  Pair y = pair_at(at.v, to_float(level.height), sampler.wrap_v);
  if (any(at.is_nearest)) {
    x.share = snapped(x.share, at.is_nearest);
    y.share = snapped(y.share, at.is_nearest);
  }
  store(level.index(x.first, y.first), square.top_left.data());
  const Float lower = weight * y.share;
  const Float upper = weight - lower;
  square.weights = {upper - upper * x.share, upper * x.share, lower - lower * x.share,
                    lower * x.share};
}

/// The two levels that a packet reads.
struct LevelPair {
  LevelLanes finer;
  LevelLanes coarser;  ///< Set only if it `blends`.
  Float share;         ///< Of the coarser one.
  FloatMask is_nearest;
  bool blends;

  HWY_INLINE LevelPair(const MapSetup& map, Float detail) {
    const Sampler& sampler = map.sampler;
    const FloatMask is_minified = detail > splat(0.0f);
    is_nearest = hn::Or(
        hn::And(is_minified, hn::FirstN(floats, sampler.minify == Filter::nearest ? lanes : 0)),
        hn::AndNot(is_minified,
                   hn::FirstN(floats, sampler.magnify == Filter::nearest ? lanes : 0)));
    if (sampler.mips == MipFilter::none) detail = splat(0.0f);
    if (sampler.mips == MipFilter::nearest) detail = to_float(to_int(detail));

    const Float floor = hn::Floor(detail);
    const Int number = to_int(floor);
    const bool has_one_level = is_uniform(number);
    const MipLevel* levels = map.texture->levels.data();
    const auto last = static_cast<int>(map.texture->levels.size() - 1);
    share = detail - floor;
    blends = any(share > splat(0.0f));
    finer = has_one_level ? lanes_of(levels[hn::GetLane(number)]) : lanes_of(levels, number);
    coarser = finer;
    if (!blends) return;
    coarser = has_one_level ? lanes_of(levels[hn::GetLane(number) + 1])
                            : lanes_of(levels, hn::Min(number + splat(1), splat(last)));
  }

  /// Returns the square after those that it wrote.
  HWY_INLINE TexelSquare* add_lookup(const Sampler& sampler, Float u, Float v, Float weight,
                                     TexelSquare* next) const {
    const Lookup at = {u, v, is_nearest};
    find_square(sampler, finer, at, weight - weight * share, *next++);
    if (blends) find_square(sampler, coarser, at, weight * share, *next++);
    return next;
  }
};

HWY_INLINE Coordinates coordinates_in(const MapSetup& map, const Packet& packet) {
  const Coordinates& given = packet.uvs[map.uv_set];
  return map.is_transformed ? transformed(given, map.transform) : given;
}

HWY_INLINE float last_level_of(const MapSetup& map) {
  return static_cast<float>(map.texture->levels.size() - 1);
}

/// The footprints of a run's packets, in one map after another. A material's maps mostly share
/// them.
class Footprints {
 public:
  Footprints(const Program& program, Run run) : program_(program), run_(run) {}

  /// The map's texture, with the footprints set for it, or null if there is no such map.
  const CookedTexture* select(MapSlot slot) {
    const MapSetup& map = program_.maps[slot];
    if (map.texture == nullptr) return nullptr;
    if (current_ == nullptr || !map.samples_like(*current_)) {
      ends_[0] = squares_.data();
      if (map.sampler.anisotropy > 1) {
        find_anisotropic(map);
      } else {
        find_isotropic(map);
      }
      prefetch_like(map);
    }
    current_ = &map;
    return map.texture;
  }

  [[nodiscard]] HWY_INLINE Footprint of(const Packet& packet) const {
    const auto i = static_cast<std::size_t>(&packet - run_.data());
    return {ends_[i], ends_[i + 1]};
  }

 private:
  /// Filtering would wait for memory once for each packet of each map. This makes it once a run.
  void prefetch_like(const MapSetup& map) const {
    constexpr std::size_t min_texels = 1 << 16;  // A smaller texture stays in the cache.
    if (map.texture->texels.size() < min_texels) return;
    for (const MapSlot slot : {base_color_slot, metallic_roughness_slot, normal_slot}) {
      const MapSetup& other = program_.maps[slot];
      if (other.texture == nullptr || !other.samples_like(map)) continue;
      const std::uint32_t* texels = other.texture->texels.data();
      for (const TexelSquare* square = ends_[0]; square != ends_[run_.size()]; ++square) {
        for (std::size_t lane = 0; lane < lanes; lane += 5) {
          prefetch(texels + square->top_left[lane]);
          prefetch(texels + square->top_left[lane] + MipLevel::pitch);
        }
      }
    }
  }

  void find_isotropic(const MapSetup& map) {
    std::array<Float3, max_packets> places;  // The third is the level of detail.
    for (std::size_t i = 0; i < run_.size(); ++i) {
      const Coordinates at = coordinates_in(map, run_[i]);
      places[i] = {
          wrapped(at.u, map.sampler.wrap_u), wrapped(at.v, map.sampler.wrap_v),
          level_of_detail(PixelSides(at, map.texture->levels[0]).longer(), last_level_of(map))};
    }
    for (std::size_t i = 0; i < run_.size(); ++i) {
      ends_[i + 1] = LevelPair(map, places[i].z)
                         .add_lookup(map.sampler, places[i].x, places[i].y, splat(1.0f), ends_[i]);
    }
  }

  void find_anisotropic(const MapSetup& map) {
    const Sampler& sampler = map.sampler;
    const Float one = splat(1.0f);
    for (std::size_t i = 0; i < run_.size(); ++i) {
      const Coordinates at = coordinates_in(map, run_[i]);
      const PixelSides sides(at, map.texture->levels[0]);
      const Float ratio = clamp(hn::Sqrt(sides.longer() / sides.shorter()), 1,
                                static_cast<float>(sampler.anisotropy));
      const LevelPair levels(
          map, level_of_detail(hn::Max(sides.longer() / (ratio * ratio), one), last_level_of(map)));
      const Float count = hn::Floor(ratio + splat(0.5f));
      const Float weight = one / count;
      const Float step_u = hn::IfThenElse(sides.across > sides.down, at.du_dx, at.du_dy) * weight;
      const Float step_v = hn::IfThenElse(sides.across > sides.down, at.dv_dx, at.dv_dy) * weight;
      TexelSquare* next = ends_[i];
      for (Float lookup = splat(0.0f); any(lookup < count); lookup = lookup + one) {
        const Float way = lookup - (count - one) * splat(0.5f);
        next = levels.add_lookup(sampler, wrapped(at.u + step_u * way, sampler.wrap_u),
                                 wrapped(at.v + step_v * way, sampler.wrap_v),
                                 hn::IfThenElseZero(lookup < count, weight), next);
      }
      ends_[i + 1] = next;
    }
  }

  const Program& program_;
  Run run_;
  const MapSetup* current_ = nullptr;
  std::array<TexelSquare*, max_packets + 1> ends_;
  std::array<TexelSquare, max_packets * 2 * max_anisotropy> squares_;
};

/// Channels that the caller leaves unused cost nothing.
template <bool IsColor>
HWY_INLINE Float3 filter_channels(const std::uint32_t* texels, Footprint footprint) {
  constexpr int bits = CookedTexture::channel_bits;
  constexpr std::uint32_t mask = CookedTexture::channel_mask;
  Float3 sum = splat(Vec3(0));
  const auto add = [&](Int texel, Float weight) HWY_ATTR {
    // Green is masked where it lies, and scaled down once at the end.
    const Float3 value = {to_float(texel & splat(mask)), to_float(texel & splat(mask << bits)),
                          to_float(hn::ShiftRight<2 * bits>(texel))};
    sum = mul_add(IsColor ? value * value : value, all_three(weight), sum);
  };
  for (const TexelSquare& square : footprint) {
    const IntPair top = load_pairs(texels, square.top_left);
    const IntPair bottom = load_pairs(texels + MipLevel::pitch, square.top_left);
    add(top.first, square.weights[0]);
    add(top.second, square.weights[1]);
    add(bottom.first, square.weights[2]);
    add(bottom.second, square.weights[3]);
  }
  const Vec3 scale = Vec3(1, 1.0f / (1 << bits), 1) / CookedTexture::channel_one;
  return sum * splat(IsColor ? scale * scale : scale);
}

HWY_INLINE Float3 filter(const CookedTexture& texture, Footprint footprint) {
  return texture.space == ColorSpace::srgb
             ? filter_channels<true>(texture.texels.data(), footprint)
             : filter_channels<false>(texture.texels.data(), footprint);
}

/// A hair too much, so that opaque texels give 1 however their weights were rounded.
HWY_INLINE Float alpha_from_levels(Float sum) {
  return hn::Min(sum * splat(1.000002f / 255), splat(1.0f));
}

HWY_INLINE Float filter_alpha(const CookedTexture& texture, Footprint footprint) {
  Float sum = splat(0.0f);
  for (const TexelSquare& square : footprint) {
    for (std::size_t row = 0; row < 2; ++row) {
      const Int bytes = load_pairs(&texture.alphas[row * MipLevel::pitch], square.top_left).first;
      sum = sum + (to_float(bytes & splat(255)) * square.weights[2 * row] +
                   to_float(hn::ShiftRight<8>(bytes) & splat(255)) * square.weights[2 * row + 1]);
    }
  }
  return alpha_from_levels(sum);
}

/// One level's part in an alpha test.
struct AlphaSquare {
  TexelSquare square;
  Float width;
  Float height;
  PerLane<std::array<std::uint8_t, 4>> alphas;  ///< Row by row.

  HWY_INLINE void find(const Sampler& sampler, const LevelLanes& level, const Lookup& at,
                       Float weight) {
    find_square(sampler, level, at, weight, square);
    width = to_float(level.width);
    height = to_float(level.height);
  }

  /// Four bytes fit one lane, so this takes no shuffles.
  HWY_INLINE void fetch(const std::uint8_t* plane) {
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::uint8_t* top = plane + square.top_left[lane];
      std::uint16_t upper = 0;
      std::uint16_t lower = 0;
      std::memcpy(&upper, top, 2);
      std::memcpy(&lower, top + MipLevel::pitch, 2);
      const std::uint32_t both = upper | std::uint32_t{lower} << 16;
      std::memcpy(alphas[lane].data(), &both, 4);
    }
  }

  /// In z its alpha, and in x and y the change of that with u and v.
  [[nodiscard]] HWY_INLINE Float3 filtered() const {
    const Int bytes = load(reinterpret_cast<const std::uint32_t*>(alphas.data()));
    const Float a = to_float(bytes & splat(255));
    const Float b = to_float(hn::ShiftRight<8>(bytes) & splat(255));
    const Float c = to_float(hn::ShiftRight<16>(bytes) & splat(255));
    const Float d = to_float(hn::ShiftRight<24>(bytes) & splat(255));
    const std::array<Float, 4>& weights = square.weights;
    return {((b - a) * (weights[0] + weights[1]) + (d - c) * (weights[2] + weights[3])) * width,
            ((c - a) * (weights[0] + weights[2]) + (d - b) * (weights[1] + weights[3])) * height,
            (a * weights[0] + b * weights[1]) + (c * weights[2] + d * weights[3])};
  }
};

void apply_opacity(const Program& program, Footprints& footprints, Run run) {
  for (Packet& packet : run) packet.alpha = packet.alpha * splat(program.material->opacity);
  const CookedTexture* texture = program.maps[base_color_slot].texture;
  if (texture == nullptr || texture->alphas.empty()) return;
  footprints.select(base_color_slot);
  for (Packet& packet : run) {
    packet.alpha = packet.alpha * filter_alpha(*texture, footprints.of(packet));
  }
}

void apply_base_color(const Program& program, Footprints& footprints, Run run) {
  const Float3 factor = splat(to_vector(program.material->base_color));
  const CookedTexture* texture = footprints.select(base_color_slot);
  for (Packet& packet : run) {
    packet.base_color = packet.base_color * factor;
    if (texture != nullptr) {
      packet.base_color = packet.base_color * filter(*texture, footprints.of(packet));
    }
  }
}

void apply_metallic_roughness_occlusion(const Program& program, Footprints& footprints, Run run) {
  const Material& material = *program.material;
  const CookedTexture* texture = footprints.select(metallic_roughness_slot);
  // glTF's layout lets one picture hold all three.
  const MapSetup& occlusion = program.maps[occlusion_slot];
  const bool is_shared = texture != nullptr && occlusion.texture == texture &&
                         occlusion.samples_like(program.maps[metallic_roughness_slot]);
  const Float one = splat(1.0f);
  const Float strength = splat(material.occlusion_strength);
  const auto apply = [&](const Float3& value, Packet& packet) HWY_ATTR {
    packet.roughness = clamp(value.y * splat(material.roughness), min_roughness, 1);
    packet.metallic = value.z * splat(material.metallic);
  };
  for (Packet& packet : run) {
    if (is_shared) {
      const Float3 value = filter(*texture, footprints.of(packet));
      packet.occlusion = mix(one, value.x, strength);
      apply(value, packet);
    } else {
      packet.occlusion = one;
      apply(texture != nullptr ? filter(*texture, footprints.of(packet)) : all_three(one), packet);
    }
  }
  if (is_shared || footprints.select(occlusion_slot) == nullptr) return;
  for (Packet& packet : run) {
    packet.occlusion = mix(one, filter(*occlusion.texture, footprints.of(packet)).x, strength);
  }
}

void apply_normal_map(const Program& program, Footprints& footprints, Run run) {
  const CookedTexture* texture = footprints.select(normal_slot);
  if (texture == nullptr) return;
  for (Packet& packet : run) {
    packet.normal = tilted_normal(packet, filter(*texture, footprints.of(packet)),
                                  program.material->normal_scale);
  }
}

void apply_emission(const Program& program, Footprints& footprints, Run run) {
  const Float3 factor = splat(program.emission);
  const CookedTexture* texture = footprints.select(emissive_slot);
  for (Packet& packet : run) {
    packet.radiance =
        texture != nullptr ? factor * filter(*texture, footprints.of(packet)) : factor;
  }
}

}  // namespace

// It is never anisotropic: alpha tests are far more than the fragments that are shaded.
void find_cut_out(const Program& program, bool wants_slope, Run run, std::span<Float3> alphas) {
  const MapSetup& map = program.maps[base_color_slot];
  const Float opacity = splat(program.material->opacity);
  if (map.texture == nullptr || map.texture->alphas.empty()) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      alphas[i] = {splat(0.0f), splat(0.0f), run[i].alpha * opacity};
    }
    return;
  }
  std::array<Coordinates, max_packets> places;
  std::array<Float, max_packets> sizes;
  std::array<std::array<AlphaSquare, 2>, max_packets> squares;
  std::array<bool, max_packets> blends;
  for (std::size_t i = 0; i < run.size(); ++i) {
    places[i] = coordinates_in(map, run[i]);
    sizes[i] = PixelSides(places[i], map.texture->levels[0]).longer();
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    const LevelPair levels(map, level_of_detail(sizes[i], last_level_of(map)));
    const Lookup lookup = {wrapped(places[i].u, map.sampler.wrap_u),
                           wrapped(places[i].v, map.sampler.wrap_v), levels.is_nearest};
    blends[i] = levels.blends;
    squares[i][0].find(map.sampler, levels.finer, lookup, splat(1.0f) - levels.share);
    if (blends[i]) squares[i][1].find(map.sampler, levels.coarser, lookup, levels.share);
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    squares[i][0].fetch(map.texture->alphas.data());
    if (blends[i]) squares[i][1].fetch(map.texture->alphas.data());
  }
  for (std::size_t i = 0; i < run.size(); ++i) {
    Float3 sum = squares[i][0].filtered();
    if (blends[i]) sum = sum + squares[i][1].filtered();
    const Float factor = run[i].alpha * opacity;
    alphas[i] = {splat(0.0f), splat(0.0f), alpha_from_levels(sum.z) * factor};
    if (!wants_slope) continue;
    const Coordinates& at = places[i];
    const Float trust =
        hn::Min(splat(cut_out_reach(map.sampler, *map.texture)) / hn::Sqrt(sizes[i]), splat(1.0f)) *
        splat(1.0f / 255) * factor;
    const Float by_u = sum.x * wrap_slope(at.u, map.sampler.wrap_u) * trust;
    const Float by_v = sum.y * wrap_slope(at.v, map.sampler.wrap_v) * trust;
    alphas[i].x = by_u * at.du_dx + by_v * at.dv_dx;
    alphas[i].y = by_u * at.du_dy + by_v * at.dv_dy;
  }
}

void sample_map(const Program& program, MapSlot slot, Run run, std::span<Float4> values) {
  Footprints footprints(program, run);
  const CookedTexture* texture = footprints.select(slot);
  for (std::size_t i = 0; i < run.size(); ++i) {
    values[i] = splat(Vec4(1));
    if (texture == nullptr) continue;
    values[i].xyz = filter(*texture, footprints.of(run[i]));
    if (!texture->alphas.empty()) values[i].w = filter_alpha(*texture, footprints.of(run[i]));
  }
}

void apply_material(const Program& program, Run run) {
  Footprints footprints(program, run);
  if (program.phase == blended_phase) {
    apply_opacity(program, footprints, run);
  } else {
    for (Packet& packet : run) packet.alpha = splat(1.0f);
  }
  apply_base_color(program, footprints, run);
  if (!program.is_lit) {
    // Lines and points take no light, but give off their own.
    const bool emits = program.material->shading != Shading::unlit;
    if (emits) apply_emission(program, footprints, run);
    for (Packet& packet : run) {
      const Float3 color = packet.base_color * splat(program.unlit_white);
      packet.radiance = emits ? packet.radiance + color : color;
    }
    return;
  }
  apply_metallic_roughness_occlusion(program, footprints, run);
  apply_normal_map(program, footprints, run);
  apply_emission(program, footprints, run);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
