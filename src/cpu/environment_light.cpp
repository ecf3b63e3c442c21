// Image-based light by the split sum, with the light that scatters more than once put back as in
// Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/environment_light.cpp"
#include <hwy/foreach_target.h>

#include "assets/baked/tables.hpp"
#include "cpu/brdf-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Four neighbouring texels, and the shares of the right and the lower ones.
struct Square {
  IntPair top;
  IntPair bottom;
  Float right;
  Float lower;
};

/// In a square table whose outer entries lie on its edges. `u` and `v` run from 0 to 1.
HWY_INLINE Square square_at(const std::uint32_t* table, Float u, Float v, Int first, Int side) {
  const Float last = to_float(side - splat(1));
  const Float x = saturate(u) * last;
  const Float y = saturate(v) * last;
  const Float left = hn::Min(hn::Floor(x), last - splat(1.0f));
  const Float top = hn::Min(hn::Floor(y), last - splat(1.0f));
  const Int index = first + to_int(hn::MulAdd(top, to_float(side), left));
  PerLane<std::uint32_t> upper;
  PerLane<std::uint32_t> lower;
  store(index, upper.data());
  store(index + side - splat(2), lower.data());  // So that four words end inside the table.
  const Float4 bottom = load_rows([&](std::size_t lane) { return table + lower[lane]; });
  return {load_pairs(table, upper),
          {hn::BitCast(ints, bottom.xyz.z), hn::BitCast(ints, bottom.w)},
          x - left,
          y - top};
}

HWY_INLINE Float3 add_rgb9e5(Int texel, Float weight, const Float3& sum) {
  // The five exponent bits go straight into a float's, which is then rebiased.
  const Float scale =
      hn::BitCast(floats, (hn::ShiftRight<4>(texel) & splat(31 << 23)) + splat((127 - 24) << 23));
  const Float3 mantissas = {to_float(texel & splat(511)),
                            to_float(hn::ShiftRight<9>(texel) & splat(511)),
                            to_float(hn::ShiftRight<18>(texel) & splat(511))};
  return mul_add(mantissas, all_three(scale * weight), sum);
}

HWY_INLINE Float3 add_square(const Square& square, Float weight, Float3 sum) {
  const Float lower = weight * square.lower;
  const Float upper = weight - lower;
  sum = add_rgb9e5(square.top.first, upper - upper * square.right, sum);
  sum = add_rgb9e5(square.top.second, upper * square.right, sum);
  sum = add_rgb9e5(square.bottom.first, lower - lower * square.right, sum);
  return add_rgb9e5(square.bottom.second, lower * square.right, sum);
}

/// The inverse of `octahedral_direction`, from 0 to 1. The direction need not be unit.
HWY_INLINE Sight octahedral_point(const Float3& direction) {
  const Float3 point = direction * (splat(1.0f) / sum(abs(direction)));
  const Float folded = hn::Max(hn::Neg(point.y), splat(0.0f));
  const Float half = splat(0.5f);
  return {hn::MulAdd(point.x + hn::CopySign(folded, point.x), half, half),
          hn::MulAdd(point.z + hn::CopySign(folded, point.z), half, half)};
}

constexpr int last_level = CookedEnvironment::level_count - 1;

HWY_INLINE Float3 blurred_radiance(const CookedEnvironment& environment, const Float3& direction,
                                   Float roughness) {
  const Sight point = octahedral_point(direction);
  const Float detail = roughness * splat(float{last_level});
  const Float finer = hn::Min(hn::Floor(detail), splat(float{last_level - 1}));
  const Float coarser_weight = (detail - finer) * splat(environment.scale);
  PerLane<std::uint32_t> numbers;
  store(to_int(finer), numbers.data());
  // Four words are this level and the next.
  const Float4 levels =
      load_rows([&](std::size_t lane) { return &environment.levels[numbers[lane]]; });
  const auto square_in = [&](Float first, Float side) HWY_ATTR {
    return square_at(environment.texels.data(), point.x, point.y, hn::BitCast(ints, first),
                     hn::BitCast(ints, side));
  };
  const Float3 sum = add_square(square_in(levels.xyz.x, levels.xyz.y),
                                splat(environment.scale) - coarser_weight, splat(Vec3(0)));
  return add_square(square_in(levels.xyz.z, levels.w), coarser_weight, sum);
}

/// Irradiance over π.
HWY_INLINE Float3 diffuse_radiance(const CookedEnvironment& environment, const Float3& normal) {
  const Sight point = octahedral_point(normal);
  const EnvironmentLevel& level = environment.levels.back();
  return add_square(square_at(environment.texels.data(), point.x, point.y, splat(level.first_texel),
                              splat(level.side)),
                    splat(environment.scale), splat(Vec3(0)));
}

HWY_INLINE Float3 reflection(const Setup& setup, const Float3& normal, const Float3& to_eye,
                             Float roughness) {
  // A rough lobe leans from the mirror direction toward the normal.
  const Float eye_cosine = dot(normal, to_eye);
  const Float alpha = roughness * roughness;
  const Float3 lobe = mix(normal * (eye_cosine + eye_cosine) - to_eye, normal, alpha * alpha);
  return blurred_radiance(*setup.pass->look.environment, setup.world_from_view * lobe, roughness);
}

HWY_INLINE Float interpolated(const Square& square, Int top_left, Int top_right, Int bottom_left,
                              Int bottom_right) {
  const Int low = splat(0xffff);
  return mix(mix(to_float(top_left & low), to_float(top_right & low), square.right),
             mix(to_float(bottom_left & low), to_float(bottom_right & low), square.right),
             square.lower) *
         splat(1.0f / 0xffff);
}

HWY_INLINE Reflectance reflectance_at(const std::uint32_t* table, Float eye_cosine,
                                      Float roughness) {
  const Square square =
      square_at(table, eye_cosine, roughness, splat(0), splat(baked::reflectance_side));
  const auto& [a, b] = square.top;
  const auto& [c, d] = square.bottom;
  return {interpolated(square, a, b, c, d),
          interpolated(square, hn::ShiftRight<16>(a), hn::ShiftRight<16>(b), hn::ShiftRight<16>(c),
                       hn::ShiftRight<16>(d))};
}

/// One channel. Metal and dielectric each conserve energy, and so does any mixture of the two.
HWY_INLINE Float reflected(Float base, Float metallic, const Reflectance& reflectance,
                           const Bounces& coat, Float sharp, Float diffuse) {
  const Bounces metal = bounces_of(base, splat(1.0f), reflectance);
  const Float under_coat =
      hn::MulAdd(base, splat(1.0f) - coat.single - coat.multiple, coat.multiple);
  return hn::MulAdd(mix(coat.single, metal.single, metallic), sharp,
                    mix(under_coat, metal.multiple, metallic) * diffuse);
}

HWY_INLINE Float arctangent(Float y, Float x) {
  // atan(t) / t in t², from 0 to 1, to within 5e-6.
  constexpr std::array<float, 6> fit = {0.99999552f,  -0.33298883f, 0.19558997f,
                                        -0.12111113f, 0.057331796f, -0.013422478f};
  const Float ratio =
      hn::Min(hn::Abs(x), hn::Abs(y)) / (hn::Max(hn::Abs(x), hn::Abs(y)) + splat(1e-30f));
  Float angle = ratio * polynomial(ratio * ratio, fit);
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), splat(pi_f / 2) - angle, angle);
  return hn::CopySign(hn::IfThenElse(x < splat(0.0f), splat(pi_f) - angle, angle), y);
}

/// The inverse of `panorama_direction`. Columns wrap round, and rows stop at the poles.
HWY_INLINE Square panorama_square(const CookedEnvironment& environment, const Float3& direction) {
  const Size size = environment.panorama_size;
  const Float ring = hn::Sqrt(direction.x * direction.x + direction.z * direction.z);
  const Float u =
      saturate(hn::MulAdd(arctangent(direction.z, direction.x), splat(0.5f / pi_f), splat(0.5f)));
  const Float v = saturate(arctangent(ring, direction.y) * splat(1 / pi_f));
  const Int width = splat(size.width);
  const Float x = u * to_float(width) - splat(0.5f);
  const Float y = v * to_float(splat(size.height)) - splat(0.5f);
  const Int column = to_int(hn::Floor(x));
  const Int left = column + (hn::BroadcastSignBit(column) & width);
  const Int right = hn::IfThenZeroElse(column + splat(1) == width, column + splat(1));
  const Int top = hn::Max(to_int(hn::Floor(y)), splat(0)) * width;
  const Int bottom = hn::Min(to_int(hn::Floor(y)) + splat(1), splat(size.height - 1)) * width;
  const std::uint32_t* texels = environment.texels.data();
  return {{gather(texels, top + left), gather(texels, top + right)},
          {gather(texels, bottom + left), gather(texels, bottom + right)},
          x - hn::Floor(x),
          y - hn::Floor(y)};
}

}  // namespace

Reflectance look_up_reflectance(Float eye_cosine, Float roughness) {
  return reflectance_at(baked::reflectance_table().data(), eye_cosine, roughness);
}

Float look_up_sheen_albedo(Float cosine, Float roughness) {
  return reflectance_at(baked::sheen_table().data(), cosine, roughness).scale;
}

Float3 look_up_reflection(const Setup& setup, const Float3& normal, const Float3& to_eye,
                          Float roughness) {
  return reflection(setup, normal, to_eye, roughness);
}

Float3 look_up_diffuse(const Setup& setup, const Float3& normal) {
  return diffuse_radiance(*setup.pass->look.environment, setup.world_from_view * normal);
}

void add_environment_light(const Setup& setup, Run run) {
  const CookedEnvironment& environment = *setup.pass->look.environment;
  const std::uint32_t* table = baked::reflectance_table().data();
  for (Packet& packet : run) {
    const Float3 to_eye = toward_eye(setup.lens, packet);
    const Float eye_cosine = dot(packet.normal, to_eye);
    const Float3 sharp = reflection(setup, packet.normal, to_eye, packet.roughness);
    const Float3 diffuse = diffuse_radiance(environment, setup.world_from_view * packet.normal);

    const Reflectance reflectance = reflectance_at(table, eye_cosine, packet.roughness);
    const Bounces coat = bounces_of(splat(dielectric_reflectance), splat(1.0f), reflectance);
    const Float3 light = {
        reflected(packet.base_color.x, packet.metallic, reflectance, coat, sharp.x, diffuse.x),
        reflected(packet.base_color.y, packet.metallic, reflectance, coat, sharp.y, diffuse.y),
        reflected(packet.base_color.z, packet.metallic, reflectance, coat, sharp.z, diffuse.z)};
    packet.radiance = mul_add(light, all_three(packet.occlusion), packet.radiance);
  }
}

void look_at_environment(const Tile& tile, const Fragments& fragments, Run run) {
  const Setup& setup = *tile.setup;
  const CookedEnvironment* environment = setup.pass->look.environment;
  for (std::size_t i = 0; i < run.size(); ++i) {
    run[i].alpha = splat(1.0f);
    run[i].fog = splat(0.0f);
    run[i].radiance = splat(Vec3(0));
    if (environment == nullptr) continue;
    const Sight sight = sight_of(tile, fragments.places + i * lanes);
    const Float3 ray =
        setup.lens.is_orthographic ? splat(Vec3(0, 0, -1)) : Float3{sight.x, sight.y, splat(-1.0f)};
    const Square square = panorama_square(*environment, setup.world_from_view * ray);
    run[i].radiance = add_square(square, splat(environment->scale), run[i].radiance);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
