// Looks the environment up, and lights a material without layers by it.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/environment_light.cpp"
#include <hwy/foreach_target.h>

#include "assets/baked/tables.hpp"
#include "render/cpu/shade/brdf-inl.hpp"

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

/// Where a `Square` is in a table.
struct SquarePlace {
  PerLane<std::uint32_t> top;
  PerLane<std::uint32_t> before_bottom;  ///< By two words, so that four end inside the table.
  Float right;
  Float lower;

  /// In a square table whose outer entries lie on its edges. `u` and `v` run from 0 to 1.
  HWY_INLINE void set(Float u, Float v, Int first, Int side) {
    const Float last = to_float(side - splat(1));
    const Float x = saturate(u) * last;
    const Float y = saturate(v) * last;
    const Float column = hn::Min(hn::Floor(x), last - splat(1.0f));
    const Float row = hn::Min(hn::Floor(y), last - splat(1.0f));
    const Int index = first + to_int(hn::MulAdd(row, to_float(side), column));
    store(index, top.data());
    store(index + side - splat(2), before_bottom.data());
    right = x - column;
    lower = y - row;
  }

  [[nodiscard]] HWY_INLINE Square in(const std::uint32_t* table) const {
    const Float4 bottom = load_rows([&](std::size_t lane) { return table + before_bottom[lane]; });
    return {load_pairs(table, top),
            {hn::BitCast(ints, bottom.xyz.z), hn::BitCast(ints, bottom.w)},
            right,
            lower};
  }
};

/// What is left to do after summing: the mantissas are masked where they lie, and the five exponent
/// bits go straight into a float's, under a bias of 96.
constexpr Vec3 rgb9e5_units = Vec3(1, 0x1p-9f, 0x1p-18f) * 0x1p7f;

HWY_INLINE Float3 add_rgb9e5(Int texel, Float weight, const Float3& sum) {
  const Float scale =
      hn::BitCast(floats, hn::OrAnd(splat(96 << 23), hn::ShiftRight<4>(texel), splat(31 << 23)));
  const Float3 mantissas = {to_float(texel & splat(511)), to_float(texel & splat(511 << 9)),
                            to_float(texel & splat(511 << 18))};
  return mul_add(mantissas, all_three(scale * weight), sum);
}

HWY_INLINE Float3 as_radiance(const Float3& sum, const Look& look) {
  return sum * splat(rgb9e5_units * look.environment_scale);
}

HWY_INLINE Float3 add_square(const Square& square, Float weight, Float3 sum) {
  const Float lower = weight * square.lower;
  const Float upper = weight - lower;
  sum = add_rgb9e5(square.top.first, upper - upper * square.right, sum);
  sum = add_rgb9e5(square.top.second, upper * square.right, sum);
  sum = add_rgb9e5(square.bottom.first, lower - lower * square.right, sum);
  return add_rgb9e5(square.bottom.second, lower * square.right, sum);
}

HWY_INLINE Float3 turned(const glm::mat3& matrix, const Float3& vector) {
  return mul_add(splat(matrix[0]), all_three(vector.x),
                 mul_add(splat(matrix[1]), all_three(vector.y), splat(matrix[2]) * vector.z));
}

/// The inverse of `octahedral_direction`, from 0 to 1. The direction need not be unit.
HWY_INLINE ViewPlanePoint octahedral_point(const Float3& direction) {
  const Float3 point = direction * (splat(1.0f) / sum(abs(direction)));
  const Float folded = hn::Max(hn::Neg(point.y), splat(0.0f));
  const Float half = splat(0.5f);
  return {hn::MulAdd(point.x + hn::CopySign(folded, point.x), half, half),
          hn::MulAdd(point.z + hn::CopySign(folded, point.z), half, half)};
}

constexpr int last_level = environment_level_count - 1;

/// Radiance toward a point of the octahedron, from the two levels nearest to a roughness.
struct BlurredLookup {
  SquarePlace finer;
  SquarePlace coarser;
  Float coarser_share;

  HWY_INLINE void set(const CookedEnvironment& environment, const ViewPlanePoint& point,
                      Float roughness) {
    const Float detail = roughness * splat(float{last_level});
    const Float level = hn::Min(hn::Floor(detail), splat(float{last_level - 1}));
    coarser_share = detail - level;
    PerLane<std::uint32_t> numbers;
    store(to_int(level), numbers.data());
    // Four words are this level and the next.
    const Float4 levels =
        load_rows([&](std::size_t lane) { return &environment.levels[numbers[lane]]; });
    finer.set(point.x, point.y, hn::BitCast(ints, levels.xyz.x), hn::BitCast(ints, levels.xyz.y));
    coarser.set(point.x, point.y, hn::BitCast(ints, levels.xyz.z), hn::BitCast(ints, levels.w));
  }

  [[nodiscard]] HWY_INLINE Float3 in(const Look& look) const {
    const std::uint32_t* texels = look.environment->texels.data();
    const Float3 sum = add_square(finer.in(texels), splat(1.0f) - coarser_share, splat(Vec3(0)));
    return as_radiance(add_square(coarser.in(texels), coarser_share, sum), look);
  }
};

/// Irradiance over π.
struct DiffuseLookup {
  SquarePlace place;

  HWY_INLINE void set(const Setup& setup, const Float3& normal) {
    const ViewPlanePoint point = octahedral_point(turned(setup.environment_from_view, normal));
    const EnvironmentLevel& level = setup.pass->look.environment->levels.back();
    place.set(point.x, point.y, splat(level.first_texel), splat(level.side));
  }

  [[nodiscard]] HWY_INLINE Float3 in(const Look& look) const {
    return as_radiance(
        add_square(place.in(look.environment->texels.data()), splat(1.0f), splat(Vec3(0))), look);
  }
};

HWY_INLINE ViewPlanePoint reflected_point(const Setup& setup, const Float3& normal,
                                          const Float3& to_eye, Float roughness) {
  // A rough lobe leans from the mirror direction toward the normal.
  const Float eye_cosine = fused_dot(normal, to_eye);
  const Float alpha = roughness * roughness;
  const Float3 lobe = mix(normal * (eye_cosine + eye_cosine) - to_eye, normal, alpha * alpha);
  return octahedral_point(turned(setup.environment_from_view, lobe));
}

HWY_INLINE Float interpolated(const Square& square, Int top_left, Int top_right, Int bottom_left,
                              Int bottom_right) {
  const Int low = splat(0xffff);
  return mix(mix(to_float(top_left & low), to_float(top_right & low), square.right),
             mix(to_float(bottom_left & low), to_float(bottom_right & low), square.right),
             square.lower) *
         splat(1.0f / 0xffff);
}

HWY_INLINE SquarePlace reflectance_place(Float eye_cosine, Float roughness) {
  SquarePlace place;
  place.set(eye_cosine, roughness, splat(0), splat(reflectance_side));
  return place;
}

HWY_INLINE Reflectance reflectance_at(std::span<const std::uint32_t> table,
                                      const SquarePlace& place) {
  const Square square = place.in(table.data());
  const auto& [a, b] = square.top;
  const auto& [c, d] = square.bottom;
  return {interpolated(square, a, b, c, d),
          interpolated(square, hn::ShiftRight<16>(a), hn::ShiftRight<16>(b), hn::ShiftRight<16>(c),
                       hn::ShiftRight<16>(d))};
}

/// One channel, of a dielectric.
HWY_INLINE Float reflected(Float base, const Scattering& coat, Float sharp, Float diffuse) {
  const Float under_coat =
      hn::MulAdd(base, splat(1.0f) - coat.single - coat.multiple, coat.multiple);
  return hn::MulAdd(coat.single, sharp, under_coat * diffuse);
}

HWY_INLINE Float reflected_by_metal(Float base, const Reflectance& reflectance, Float sharp,
                                    Float diffuse) {
  const Scattering metal = scattering_of(base, splat(1.0f), reflectance);
  return hn::MulAdd(metal.single, sharp, metal.multiple * diffuse);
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
  return reflectance_at(baked::reflectance_table(), reflectance_place(eye_cosine, roughness));
}

Float look_up_sheen_albedo(Float cosine, Float roughness) {
  return reflectance_at(baked::sheen_table(), reflectance_place(cosine, roughness)).scale;
}

Float3 look_up_reflection(const Setup& setup, const Float3& normal, const Float3& to_eye,
                          Float roughness) {
  BlurredLookup lookup;
  lookup.set(*setup.pass->look.environment, reflected_point(setup, normal, to_eye, roughness),
             roughness);
  return lookup.in(setup.pass->look);
}

Float3 look_up_diffuse(const Setup& setup, const Float3& normal) {
  DiffuseLookup lookup;
  lookup.set(setup, normal);
  return lookup.in(setup.pass->look);
}

void add_environment_light(const Setup& setup, bool is_corrected, Run run) {
  const CookedEnvironment& environment = *setup.pass->look.environment;
  const std::span table = baked::reflectance_table();
  std::array<ViewPlanePoint, max_packets> points;
  std::array<BlurredLookup, max_packets> sharp_lookups;
  std::array<DiffuseLookup, max_packets> diffuse_lookups;
  std::array<SquarePlace, max_packets> places;
  std::array<Reflectance, max_packets> reflectances;
  std::array<Scattering, max_packets> coats;
  const std::size_t count = run.size();
  for (std::size_t i = 0; i < count; ++i) {
    points[i] = reflected_point(setup, run[i].normal, run[i].to_eye, run[i].roughness);
  }
  for (std::size_t i = 0; i < count; ++i) diffuse_lookups[i].set(setup, run[i].normal);
  for (std::size_t i = 0; i < count; ++i) {
    sharp_lookups[i].set(environment, points[i], run[i].roughness);
    places[i] = reflectance_place(fused_dot(run[i].normal, run[i].to_eye), run[i].roughness);
  }
  for (std::size_t i = 0; i < count; ++i) reflectances[i] = reflectance_at(table, places[i]);
  for (std::size_t i = 0; i < count; ++i) {
    coats[i] = scattering_of(splat(dielectric_reflectance), splat(1.0f), reflectances[i]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    Packet& packet = run[i];
    Float3 sharp = sharp_lookups[i].in(setup.pass->look);
    Float3 diffuse = diffuse_lookups[i].in(setup.pass->look);
    if (is_corrected) {
      sharp = corrected(sharp, packet.glossy_correction);
      diffuse = corrected(diffuse, packet.diffuse_correction);
    }
    const Float3& base = packet.base_color;
    Float3 light = {reflected(base.x, coats[i], sharp.x, diffuse.x),
                    reflected(base.y, coats[i], sharp.y, diffuse.y),
                    reflected(base.z, coats[i], sharp.z, diffuse.z)};
    // Metal and dielectric each conserve energy, and so does any mixture of the two.
    if (any(packet.metallic > splat(0.0f))) {
      light = mix(light,
                  {reflected_by_metal(base.x, reflectances[i], sharp.x, diffuse.x),
                   reflected_by_metal(base.y, reflectances[i], sharp.y, diffuse.y),
                   reflected_by_metal(base.z, reflectances[i], sharp.z, diffuse.z)},
                  packet.metallic);
    }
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
    const ViewPlanePoint point_on_plane = view_plane_point(tile, fragments.places + i * lanes);
    const Float3 ray = setup.projection.is_orthographic
                           ? splat(Vec3(0, 0, -1))
                           : Float3{point_on_plane.x, point_on_plane.y, splat(-1.0f)};
    const Square square = panorama_square(*environment, turned(setup.environment_from_view, ray));
    run[i].radiance =
        as_radiance(add_square(square, splat(1.0f), run[i].radiance), setup.pass->look);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
