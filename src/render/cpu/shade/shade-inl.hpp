// The steps from fragments to colour. Each is a short loop over a run's packets, so that the
// processor overlaps one packet's cache misses and square roots with the next one's arithmetic.

#if defined(SPINNEY_CPU_SHADE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_SHADE_INL
#undef SPINNEY_CPU_SHADE_INL
#else
#define SPINNEY_CPU_SHADE_INL
#endif

#include "core/function_ref.hpp"
#include "render/cpu/shade/triangles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

/// Texture coordinates, and how much they change from one pixel to the next.
struct Coordinates {
  Float u;
  Float v;
  Float du_dx;
  Float dv_dx;
  Float du_dy;
  Float dv_dy;
};

/// What a terrain's UV sets do not say of a fragment, in the field's space.
struct GroundPlace {
  Float height;
  Float height_dx;
  Float height_dy;
  Float3 normal;         ///< Of any length.
  Matrix normal_matrix;  ///< To view space.
};

/// One fragment in each lane. Vectors are in view space, and point out of the side that shows.
struct Packet {
  Float3 position;
  Float3 to_eye;  ///< Set with the normal.
  Float3 normal;
  Float3 tangent;
  Float3 bitangent;
  std::array<Coordinates, 2> uvs;

  Float3 base_color;
  Float alpha;
  Float metallic;
  Float roughness;
  Float occlusion;
  Float3 radiance;
  Float fog;  ///< The share that fog hides. It is set only in a pass with fog.

  Float scale;  ///< Of the object, and only if it has a thickness.

  // Only for surfaces that receive shadows.
  Float3 contact;  ///< The position, held inside the triangle.
  Float3 face_normal;
  Float3 bulge;      ///< From there to the curved surface that the normals describe.
  Float unshadowed;  ///< The share of one light that arrives.

  // Only with traced light: as in `Corrections`.
  Float4 diffuse_correction;
  Float4 glossy_correction;

  GroundPlace ground;  ///< Only for a terrain with pictures.
};

using Run = std::span<Packet>;

inline constexpr std::size_t max_packets = shading_run / lanes;

/// Room for one run after another, all of one program.
struct RunStorage {
  Triangles triangles;
  std::array<Packet, max_packets> packets;

  [[nodiscard]] Run for_fragments(const Fragments& fragments) {
    return {packets.data(), (fragments.count + lanes - 1) / lanes};
  }
};

/// Within the tile.
HWY_INLINE Int column_of(Int place) {
  return (hn::ShiftRight<3>(place) & splat(56)) | (place & splat(7));
}
HWY_INLINE Int row_of(Int place) {
  return (hn::ShiftRight<6>(place) & splat(56)) | (hn::ShiftRight<3>(place) & splat(7));
}

/// The centres of fragments' pixels, as view-space x and y at a w of 1.
struct ViewPlanePoint {
  Float x;
  Float y;
};

HWY_INLINE ViewPlanePoint view_plane_point(const Tile& tile, const std::uint32_t* places) {
  const Projection& projection = tile.setup->projection;
  const Int pixel = load(places);
  const Int x = column_of(pixel);
  const Int y = row_of(pixel);
  const Float across =
      to_float(hn::ShiftLeft<subpixel_bits>(x) + splat(tile.rect.left + subpixels / 2));
  const Float down =
      to_float(hn::ShiftLeft<subpixel_bits>(y) + splat(tile.rect.top + subpixels / 2));
  return {(across - splat(projection.principal_x)) * splat(1 / projection.focal_x),
          (down - splat(projection.principal_y)) * splat(1 / projection.focal_y)};
}

/// Sets the tile's part of one of the target's views, unless that is empty.
template <class Value>
void fill(const Tile& tile, std::span<Value> picture, const Value& value) {
  if (picture.empty()) return;
  const Rect pixels = tile.pixels();
  for (int y = pixels.top; y <= pixels.bottom; ++y) {
    std::fill_n(&picture[tile.setup->pass->target.index(pixels.left, y)],
                pixels.right - pixels.left + 1, value);
  }
}

/// Sets the position and the wanted attributes, and puts the colours of the vertices and the
/// instance, or white, into `base_color` and `alpha` (interpolate.cpp).
void interpolate(const Tile& tile, const CookedGeometry& geometry, const Attributes& wanted,
                 const Fragments& fragments, Triangles& triangles, Run run);

// Textures (texturing.cpp).

/// In z, `alpha` times the material's opacity and its base colour map's alpha. In x and y, its
/// slope over a pixel, as `cut_out_reach` describes, or 0. It gives the same bits on every
/// instruction set, since masks decide coverage.
void find_cut_out(const Program& program, bool wants_slope, Run run, std::span<Float3> alphas);

/// Leaves the surface ready for lighting, with its emission in `radiance`.
void apply_material(const Program& program, Run run);

/// Likewise, from its layers (terrain.cpp).
void blend_terrain(const Program& program, Run run);

/// One of the material's maps, or ones without it.
void sample_map(const Program& program, MapSlot slot, Run run, std::span<Float4> values);

/// The normal as a normal map's value tilts it.
HWY_INLINE Float3 tilted_normal(const Packet& packet, const Float3& value, float strength) {
  const Vec3 scale(strength, strength, 1);
  const Float3 tilt = mul_add(value, splat(2.0f * scale), splat(-scale));
  return normalize(mul_add(packet.tangent, all_three(tilt.x),
                           mul_add(packet.bitangent, all_three(tilt.y), packet.normal * tilt.z)));
}

/// Applies and lights a layered material, in place of the steps before and after
/// (layered_light.cpp).
void shade_layers(Tile& tile, const Program& program, Run run);
/// Likewise (blinn_phong.cpp).
void shade_blinn_phong(Tile& tile, const Program& program, Run run);

// Light (lighting.cpp and environment_light.cpp). These add to `radiance`.

/// `is_shadowed` says whether `unshadowed` is set for this light.
void add_light(const DrawLight& light, bool is_shadowed, Run run);
/// `is_corrected` says likewise whether the corrections are.
void add_environment_light(const Setup& setup, bool is_corrected, Run run);

/// Sets `unshadowed` (shadow.cpp).
void find_shadows(Tile& tile, const ViewLight& light, Run run);

// Traced light (traced_light.cpp).

/// To be called for each run before the next two.
void note_pixels(Tile& tile, const Program& program, const Fragments& fragments);
/// Sets `unshadowed`, or for an ambient light `occlusion`.
void find_traced_shadows(const Tile& tile, const ViewLight& light, Run run);
/// Returns whether the pass has traced light. If so, it sets the corrections, which take the place
/// of `occlusion`.
bool find_corrections(const Tile& tile, Run run);
/// Of the target's surfaces. The material has been applied.
void write_shading_points(const Tile& tile, const Program& program, const Fragments& fragments,
                          Run run);

/// What arrives in place of the environment's light.
HWY_INLINE Float3 corrected(const Float3& light, const Float4& correction) {
  const Float3 sum = mul_add(light, all_three(correction.w), correction.xyz);
  return {hn::ZeroIfNegative(sum.x), hn::ZeroIfNegative(sum.y), hn::ZeroIfNegative(sum.z)};
}

/// Sets `fog` (fog.cpp).
void find_fog(const Fog& fog, const View& view, Run run);

/// Sets `radiance` and `alpha` to the environment behind the fragments.
void look_at_environment(const Tile& tile, const Fragments& fragments, Run run);

/// Calls `visit` with the fragments that show, a run at a time (fragments.cpp). Each smooth surface
/// at a pixel is one fragment, whatever the number of its samples and triangles there. A null
/// program is the environment.
using RunVisitor = FunctionRef<void(const Program*, const Fragments&)>;
void for_each_visible(Tile& tile, bool shows_environment, RunVisitor visit);

// Whole steps of a tile (shade.cpp).

void shade_visible(Tile& tile);

/// Applies the material of each, without light, for the normals and base colours.
void shade_surfaces(Tile& tile);

void shade_into_samples(Tile& tile, const Program* program, const Fragments& fragments);

/// All of the steps, for any kind of pass (kernels.cpp).
void draw_tile(const BinnedPass& pass, std::size_t index, Tile& tile);

// Blends (blend_modes.cpp).

/// Lays fragments over the radiance of the samples that they cover, in order.
void lay_over_samples(Tile& tile, const Fragments& fragments, Run run);
/// For the other blends, of the program in the tile's queue.
void change_samples(Tile& tile, const Fragments& fragments, Run run);

// Results (resolve.cpp).

void clear_color(Tile& tile);

/// Gives every sample its pixel's of `Pass::traced_pixels`.
void load_traced_pixels(Tile& tile);

/// Tone maps opaque fragments and adds them to their pixels' sums.
void add_to_pixels(Tile& tile, const Fragments& fragments, Run run);

/// Writes the tile's colour to the target.
void resolve(Tile& tile);

/// Writes its radiance over the background: to the target, or for transmissive surfaces to look
/// through.
void write_radiance(const Tile& tile);

/// Writes a tile that shows nothing but a transparent or one-coloured background.
void write_empty(const Tile& tile);

/// As `develop`.
void develop_pixels(const Look& look, std::span<const Vec4> radiance, std::span<Pixel> pixels);

// The target's surfaces (surfaces.cpp).

/// Writes those that the visibility buffer holds, and zeros to the others.
void write_visibility(Tile& tile);
void write_no_surfaces(const Tile& tile);
void write_normals_and_colors(Tile& tile, const Fragments& fragments, Run run);

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
