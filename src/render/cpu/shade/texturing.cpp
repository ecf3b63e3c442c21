// Filters a material's maps as Vulkan specifies, with the level of detail from the longer of a
// pixel's two sides in the texture.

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

/// From 0, where texels are a pixel wide or wider, to `last`.
HWY_INLINE Float level_of_detail(const Coordinates& at, const MipLevel& top, float last) {
  const Float width = splat(static_cast<float>(top.width * top.width));
  const Float height = splat(static_cast<float>(top.height * top.height));
  const Float across = at.du_dx * at.du_dx * width + at.dv_dx * at.dv_dx * height;
  const Float down = at.du_dy * at.du_dy * width + at.dv_dy * at.dv_dy * height;
  const Float squared = clamp(hn::IfThenElse(across > down, across, down), 1, 0x1p40f);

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

/// The first of two neighbouring texels along one axis, and the second one's share.
struct Pair {
  Int first;
  Float share;
};

HWY_INLINE Pair pair_at(Float coordinate, Float size, Wrap wrap) {
  Float position = coordinate * size - splat(0.5f);
  if (wrap != Wrap::repeat) position = hn::Min(hn::Max(position, splat(0.0f)), size - splat(1.0f));
  const Float floor = hn::Floor(position);
  return {to_int(floor + hn::IfThenElseZero(floor < splat(0.0f), size)), position - floor};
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

void find_footprints(const MapSetup& map, Run run) {
  const Sampler& sampler = map.sampler;
  const auto last = static_cast<int>(map.texture->levels.size() - 1);
  const FloatMask magnifies_nearest =
      hn::FirstN(floats, sampler.magnify == Filter::nearest ? lanes : 0);
  const FloatMask minifies_nearest =
      hn::FirstN(floats, sampler.minify == Filter::nearest ? lanes : 0);
  std::array<Float, max_packets> details;
  std::array<Lookup, max_packets> lookups;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Coordinates& given = run[i].uvs[map.uv_set];
    const Coordinates at = map.is_transformed ? transformed(given, map.transform) : given;
    details[i] = level_of_detail(at, map.texture->levels[0], static_cast<float>(last));
    lookups[i].u = wrapped(at.u, sampler.wrap_u);
    lookups[i].v = wrapped(at.v, sampler.wrap_v);
  }
  const MipLevel* levels = map.texture->levels.data();
  for (std::size_t i = 0; i < run.size(); ++i) {
    Float detail = details[i];
    const FloatMask is_minified = detail > splat(0.0f);
    lookups[i].is_nearest =
        hn::Or(hn::And(is_minified, minifies_nearest), hn::AndNot(is_minified, magnifies_nearest));
    if (sampler.mips == MipFilter::none) detail = splat(0.0f);
    if (sampler.mips == MipFilter::nearest) detail = to_float(to_int(detail));

    const Float floor = hn::Floor(detail);
    const Float share = detail - floor;
    const Int finer = to_int(floor);
    const bool has_one_level = is_uniform(finer);
    auto& [squares, count] = run[i].footprint;
    find_square(sampler,
                has_one_level ? lanes_of(levels[hn::GetLane(finer)]) : lanes_of(levels, finer),
                lookups[i], splat(1.0f) - share, squares[0]);
    count = any(share > splat(0.0f)) ? 2 : 1;
    if (count == 1) continue;
    find_square(sampler,
                has_one_level ? lanes_of(levels[hn::GetLane(finer) + 1])
                              : lanes_of(levels, hn::Min(finer + splat(1), splat(last))),
                lookups[i], share, squares[1]);
  }
}

template <bool IsColor>
HWY_INLINE Float3 filter_channels(const std::uint32_t* texels, const Footprint& footprint) {
  constexpr int bits = CookedTexture::channel_bits;
  constexpr std::uint32_t mask = CookedTexture::channel_mask;
  Float3 sum = splat(Vec3(0));
  const auto add = [&](Int texel, Float weight) HWY_ATTR {
    // Green is masked where it lies, and scaled down once at the end.
    const Float3 value = {to_float(texel & splat(mask)), to_float(texel & splat(mask << bits)),
                          to_float(hn::ShiftRight<2 * bits>(texel))};
    sum = mul_add(IsColor ? value * value : value, all_three(weight), sum);
  };
  for (const TexelSquare& square : footprint.all()) {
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

HWY_INLINE Float3 filter(const CookedTexture& texture, const Footprint& footprint) {
  return texture.space == ColorSpace::srgb
             ? filter_channels<true>(texture.texels.data(), footprint)
             : filter_channels<false>(texture.texels.data(), footprint);
}

HWY_INLINE Float filter_alpha(const CookedTexture& texture, const Footprint& footprint) {
  Float sum = splat(0.0f);
  for (const TexelSquare& square : footprint.all()) {
    for (std::size_t row = 0; row < 2; ++row) {
      const Int bytes = load_pairs(&texture.alphas[row * MipLevel::pitch], square.top_left).first;
      sum = sum + (to_float(bytes & splat(255)) * square.weights[2 * row] +
                   to_float(hn::ShiftRight<8>(bytes) & splat(255)) * square.weights[2 * row + 1]);
    }
  }
  // A hair too much, so that opaque texels give 1 however their weights were rounded.
  return hn::Min(sum * splat(1.000002f / 255), splat(1.0f));
}

/// Finds footprints for one map after another. A material's maps mostly share one.
class FootprintCache {
 public:
  FootprintCache(const Program& program, Run run) : program_(program), run_(run) {}

  /// The map's texture, with the run's footprints set for it, or null if there is no such map.
  const CookedTexture* select(MapSlot slot) {
    const MapSetup& map = program_.maps[slot];
    if (map.texture == nullptr) return nullptr;
    if (current_ == nullptr || !map.samples_like(*current_)) find_footprints(map, run_);
    current_ = &map;
    return map.texture;
  }

 private:
  const Program& program_;
  Run run_;
  const MapSetup* current_ = nullptr;
};

void apply_opacity(const Program& program, FootprintCache& footprints, Run run) {
  for (Packet& packet : run) packet.alpha = packet.alpha * splat(program.material->opacity);
  const CookedTexture* texture = program.maps[base_color_slot].texture;
  if (texture == nullptr || texture->alphas.empty()) return;
  footprints.select(base_color_slot);
  for (Packet& packet : run) packet.alpha = packet.alpha * filter_alpha(*texture, packet.footprint);
}

void apply_base_color(const Program& program, FootprintCache& footprints, Run run) {
  const Float3 factor = splat(to_vector(program.material->base_color));
  const CookedTexture* texture = footprints.select(base_color_slot);
  for (Packet& packet : run) {
    packet.base_color = packet.base_color * factor;
    if (texture != nullptr) {
      packet.base_color = packet.base_color * filter(*texture, packet.footprint);
    }
  }
}

void apply_metallic_roughness_occlusion(const Program& program, FootprintCache& footprints,
                                        Run run) {
  const Material& material = *program.material;
  const CookedTexture* texture = footprints.select(metallic_roughness_slot);
  // glTF's layout lets one picture hold all three.
  const MapSetup& occlusion = program.maps[occlusion_slot];
  const bool is_shared = texture != nullptr && occlusion.texture == texture &&
                         occlusion.samples_like(program.maps[metallic_roughness_slot]);
  const Float one = splat(1.0f);
  const Float strength = splat(material.occlusion_strength);
  for (Packet& packet : run) {
    const Float3 value = texture != nullptr ? filter(*texture, packet.footprint) : all_three(one);
    packet.occlusion = is_shared ? mix(one, value.x, strength) : one;
    packet.roughness = clamp(value.y * splat(material.roughness), min_roughness, 1);
    packet.metallic = value.z * splat(material.metallic);
  }
  if (is_shared || footprints.select(occlusion_slot) == nullptr) return;
  for (Packet& packet : run) {
    packet.occlusion = mix(one, filter(*occlusion.texture, packet.footprint).x, strength);
  }
}

void apply_normal_map(const Program& program, FootprintCache& footprints, Run run) {
  const CookedTexture* texture = footprints.select(normal_slot);
  if (texture == nullptr) return;
  for (Packet& packet : run) {
    packet.normal =
        tilted_normal(packet, filter(*texture, packet.footprint), program.material->normal_scale);
  }
}

void apply_emission(const Program& program, FootprintCache& footprints, Run run) {
  const Float3 factor = splat(program.emission);
  const CookedTexture* texture = footprints.select(emissive_slot);
  for (Packet& packet : run) {
    packet.radiance = texture != nullptr ? factor * filter(*texture, packet.footprint) : factor;
  }
}

}  // namespace

void apply_opacity(const Program& program, Run run) {
  FootprintCache footprints(program, run);
  apply_opacity(program, footprints, run);
}

void sample_map(const Program& program, MapSlot slot, Run run, std::span<Float4> values) {
  const CookedTexture* texture = FootprintCache(program, run).select(slot);
  for (std::size_t i = 0; i < run.size(); ++i) {
    values[i] = splat(Vec4(1));
    if (texture == nullptr) continue;
    values[i].xyz = filter(*texture, run[i].footprint);
    if (!texture->alphas.empty()) values[i].w = filter_alpha(*texture, run[i].footprint);
  }
}

void apply_material(const Program& program, Run run) {
  FootprintCache footprints(program, run);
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
