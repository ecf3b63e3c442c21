// The vector types of the kernels. Like every file named -inl, this is compiled once for each
// instruction set, into a namespace of that set's own, so its guard toggles as Highway prescribes.
//
// Operators never fuse or approximate, so they give the same bits on every instruction set.
// `MulAdd` does not, and may be used for colour only.

#if defined(SPINNEY_CPU_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_SIMD_INL
#undef SPINNEY_CPU_SIMD_INL
#else
#define SPINNEY_CPU_SIMD_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

#include "assets/panorama.hpp"
#include "core/affine.hpp"
#include "render/cpu/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Float = hn::Vec<FloatTag>;
using Int = hn::Vec<IntTag>;
using FloatMask = hn::Mask<FloatTag>;
using IntMask = hn::Mask<IntTag>;

inline constexpr FloatTag floats;
inline constexpr IntTag ints;
inline constexpr std::size_t lanes = hn::MaxLanes(FloatTag());

/// The part of a block that a vector of consecutive pixels covers.
inline constexpr int vector_columns = std::min(int{lanes}, block_side);
inline constexpr int vector_rows = int{lanes} / vector_columns;

/// A vector's values, one by one.
template <class Value>
using PerLane = std::array<Value, lanes>;

HWY_INLINE Float splat(float value) { return hn::Set(floats, value); }
HWY_INLINE Int splat(std::int32_t value) { return hn::Set(ints, value); }
HWY_INLINE Int splat(std::uint32_t value) { return splat(static_cast<std::int32_t>(value)); }
HWY_INLINE Int lane_numbers() { return hn::Iota(ints, 0); }

/// Each lane's pixel, counted from the vector's first.
HWY_INLINE Int lane_columns() { return lane_numbers() & splat(block_side - 1); }
HWY_INLINE Int lane_rows() { return hn::ShiftRight<3>(lane_numbers()); }

HWY_INLINE Float load(const float* address) { return hn::LoadU(floats, address); }
HWY_INLINE Int load(const std::uint32_t* address) {
  return hn::LoadU(ints, reinterpret_cast<const std::int32_t*>(address));
}
HWY_INLINE void store(Float value, float* address) { hn::StoreU(value, floats, address); }
HWY_INLINE void store(Int value, std::int32_t* address) { hn::StoreU(value, ints, address); }
HWY_INLINE void store(Int value, std::uint32_t* address) {
  store(value, reinterpret_cast<std::int32_t*>(address));
}

/// How far a pixel's number is from that of the pixel `count` to its right, at a vector's start.
constexpr std::size_t along_row(std::size_t count) { return pixel_at(static_cast<int>(count), 0); }

/// From a plane of the tile: a pixel, and those to its right.
HWY_INLINE Float load_along_row(const float* first) {
#if HWY_CAP_GE512
  const hn::Half<FloatTag> half;
  return hn::Combine(floats, hn::LoadU(half, first + block_pixels), hn::LoadU(half, first));
#else
  return load(first);
#endif
}
HWY_INLINE Int load_along_row(const std::uint32_t* first) {
  return hn::BitCast(ints, load_along_row(reinterpret_cast<const float*>(first)));
}

HWY_INLINE Int gather(const std::uint32_t* base, Int index) {
  return hn::GatherIndex(ints, reinterpret_cast<const std::int32_t*>(base), index);
}

/// From a table of 64 words. With AVX-512, only the low six bits of an index count.
HWY_INLINE Int look_up_in_64(const std::uint32_t* table, Int index) {
#if HWY_CAP_GE512
  // Highway 1.0 has no lookup in two vectors.
  const Int low{_mm512_permutex2var_epi32(load(table).raw, index.raw, load(table + 16).raw)};
  const Int high{_mm512_permutex2var_epi32(load(table + 32).raw, index.raw, load(table + 48).raw)};
  return hn::IfThenElse(hn::TestBit(index, splat(32)), high, low);
#else
  return gather(table, index);
#endif
}
HWY_INLINE Float look_up_in_64(const float* table, Int index) {
  return hn::BitCast(floats, look_up_in_64(reinterpret_cast<const std::uint32_t*>(table), index));
}

/// As `pixel_at`.
HWY_INLINE Int pixels_at(Int x, Int y) {
  return hn::ShiftLeft<6>(y & splat(56)) | hn::ShiftLeft<3>((x & splat(56)) | (y & splat(7))) |
         (x & splat(7));
}

HWY_INLINE FloatMask for_floats(IntMask mask) { return hn::RebindMask(floats, mask); }
HWY_INLINE IntMask for_ints(FloatMask mask) { return hn::RebindMask(ints, mask); }
HWY_INLINE bool any(FloatMask mask) { return !hn::AllFalse(floats, mask); }
HWY_INLINE bool any(IntMask mask) { return !hn::AllFalse(ints, mask); }
HWY_INLINE bool is_uniform(Int value) {
  return hn::AllTrue(ints, value == splat(hn::GetLane(value)));
}

/// One bit for each lane, the first lowest.
HWY_INLINE unsigned bits_of(IntMask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(ints, mask, bytes.data());
  std::uint16_t bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof(bits));
  return lanes > 8 ? bits : bytes[0];
}

#if HWY_CAP_GE512
/// Writes the chosen lanes side by side, and may write over the rest of a vector after them.
class Packer {
 public:
  HWY_INLINE explicit Packer(IntMask chosen) : chosen_(chosen) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hn::CountTrue(ints, chosen_); }

  HWY_INLINE void pack(Int value, std::uint32_t* address) const {
    store(hn::Compress(value, chosen_), address);
  }
  HWY_INLINE void pack(Float value, float* address) const {
    store(hn::Compress(value, for_floats(chosen_)), address);
  }

 private:
  IntMask chosen_;
};
#else
/// For each set of lanes, their numbers in order.
inline constexpr auto chosen_lanes = [] {
  std::array<PerLane<std::uint8_t>, 1 << lanes> table{};
  for (std::size_t bits = 0; bits < table.size(); ++bits) {
    for (std::size_t lane = 0, count = 0; lane < lanes; ++lane) {
      if ((bits >> lane & 1) != 0) table[bits][count++] = static_cast<std::uint8_t>(lane);
    }
  }
  return table;
}();

/// Likewise. Under g++, Highway 1.0.3's `Compress` copies its whole table to the stack at each
/// call.
class Packer {
 public:
  HWY_INLINE explicit Packer(IntMask chosen)
      : bits_(bits_of(chosen)),
        order_(hn::PromoteTo(
            ints, hn::LoadU(hn::Rebind<std::uint8_t, IntTag>(), chosen_lanes[bits_].data()))) {}

  [[nodiscard]] HWY_INLINE std::size_t count() const { return hwy::PopCount(bits_); }

  HWY_INLINE void pack(Int value, std::uint32_t* address) const {
    store(hn::TableLookupLanes(value, hn::IndicesFromVec(ints, order_)), address);
  }
  HWY_INLINE void pack(Float value, float* address) const {
    store(hn::TableLookupLanes(value, hn::IndicesFromVec(floats, order_)), address);
  }

 private:
  unsigned bits_;
  Int order_;
};
#endif

/// Returns how many it wrote.
HWY_INLINE std::size_t pack(Int value, IntMask chosen, std::uint32_t* address) {
  const Packer packer(chosen);
  packer.pack(value, address);
  return packer.count();
}

HWY_INLINE Float to_float(Int value) { return hn::ConvertTo(floats, value); }

/// Rounds to nearest even, for values within ±2²². Adding 1.5 × 2²³ leaves the integer in the
/// mantissa, and unlike a conversion, that is the same on every instruction set.
HWY_INLINE Int to_int(Float value) {
  const Float shift = splat(0x1.8p23f);
  return hn::BitCast(ints, value + shift) - hn::BitCast(ints, shift);
}

/// Gives `low` for NaN, where `Min` and `Max` differ between instruction sets.
HWY_INLINE Float clamp(Float value, Float low, Float high) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  return hn::Min(hn::Max(value, low), high);  // Here, NaN gives the second operand.
#else
  return hn::Min(hn::IfThenElse(value > low, value, low), high);
#endif
}
HWY_INLINE Float clamp(Float value, float low, float high) {
  return clamp(value, splat(low), splat(high));
}
HWY_INLINE Float saturate(Float value) { return clamp(value, 0, 1); }

// For colour only. AVX-512 divides no faster than AVX2, but its estimates are good to 14 bits.
#if HWY_CAP_GE512
HWY_INLINE Float rough_inverse(Float x) { return hn::ApproximateReciprocal(x); }
HWY_INLINE Float rough_root(Float x) {
  return x * hn::ApproximateReciprocalSqrt(x + splat(1e-37f));
}
/// A step of Newton's method makes it as good as the division.
HWY_INLINE Float inverse_root(Float x) {
  const Float estimate = hn::ApproximateReciprocalSqrt(x);
  return hn::MulAdd(hn::NegMulAdd(x * estimate, estimate, splat(1.0f)), estimate * splat(0.5f),
                    estimate);
}
#else
HWY_INLINE Float rough_inverse(Float x) { return splat(1.0f) / x; }
HWY_INLINE Float rough_root(Float x) { return hn::Sqrt(x); }
HWY_INLINE Float inverse_root(Float x) { return splat(1.0f) / hn::Sqrt(x); }
#endif

/// For colour only.
HWY_INLINE Float mix(Float from, Float to, Float share) {
  return hn::MulAdd(to - from, share, from);
}

/// For colour only. The coefficients start with the constant term.
template <std::size_t Count>
HWY_INLINE Float polynomial(Float x, const std::array<float, Count>& coefficients) {
  Float sum = splat(coefficients.back());
  for (std::size_t i = Count - 1; i-- > 0;) sum = hn::MulAdd(sum, x, splat(coefficients[i]));
  return sum;
}

/// For colour only: to within 3 parts in a million, by the series of the fraction.
HWY_INLINE Float exp2(Float x) {
  constexpr std::array<float, 6> series = {1,           0.69314718f, 0.24022651f,
                                           0.05550411f, 0.00961813f, 0.00133336f};
  x = clamp(x, -100, 100);
  const Int whole = to_int(x);
  return polynomial(x - to_float(whole), series) *
         hn::BitCast(floats, hn::ShiftLeft<23>(whole + splat(127)));
}

/// For colour only, and above 0: the exponent, and the series of artanh for a mantissa near 1.
HWY_INLINE Float log2(Float x) {
  constexpr std::array<float, 4> series = {2.88539008f, 0.96179669f, 0.57707802f, 0.41219858f};
  constexpr std::int32_t root_of_a_half = 0x3f3504f3;
  const Int exponent = hn::ShiftRight<23>(hn::BitCast(ints, x) - splat(root_of_a_half));
  const Float mantissa = hn::BitCast(floats, hn::BitCast(ints, x) - hn::ShiftLeft<23>(exponent));
  const Float ratio = (mantissa - splat(1.0f)) / (mantissa + splat(1.0f));
  return hn::MulAdd(ratio, polynomial(ratio * ratio, series), to_float(exponent));
}

/// For colour only.
HWY_INLINE Float arctangent(Float y, Float x) {
  const Float ratio =
      hn::Min(hn::Abs(x), hn::Abs(y)) / (hn::Max(hn::Abs(x), hn::Abs(y)) + splat(1e-30f));
  Float angle = ratio * polynomial(ratio * ratio, arctangent_fit);
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), splat(pi_f / 2) - angle, angle);
  return hn::CopySign(hn::IfThenElse(x < splat(0.0f), splat(pi_f) - angle, angle), y);
}

struct Float3 {
  Float x;
  Float y;
  Float z;
};

struct Float4 {
  Float3 xyz;
  Float w;
};

HWY_INLINE Float3 splat(const Vec3& value) {
  return {splat(value.x), splat(value.y), splat(value.z)};
}
HWY_INLINE Float4 splat(const Vec4& value) { return {splat(Vec3(value)), splat(value.w)}; }
HWY_INLINE Float3 all_three(Float value) { return {value, value, value}; }

HWY_INLINE Float3 operator+(const Float3& a, const Float3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Float3 operator-(const Float3& a, const Float3& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Float3 operator*(const Float3& a, const Float3& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Float3 operator/(const Float3& a, const Float3& b) {
  return {a.x / b.x, a.y / b.y, a.z / b.z};
}
HWY_INLINE Float3 operator*(const Float3& a, Float b) { return a * all_three(b); }
HWY_INLINE Float3 abs(const Float3& a) { return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.z)}; }
HWY_INLINE Float sum(const Float3& a) { return a.x + a.y + a.z; }
HWY_INLINE Float largest(const Float3& a) { return hn::Max(a.x, hn::Max(a.y, a.z)); }
HWY_INLINE Float dot(const Float3& a, const Float3& b) { return sum(a * b); }
HWY_INLINE Float length(const Float3& a) { return hn::Sqrt(dot(a, a)); }

HWY_INLINE Float3 cross(const Float3& a, const Float3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Leaves a zero vector zero.
HWY_INLINE Float3 normalize_exactly(const Float3& a) {
  return a * (splat(1.0f) / hn::Sqrt(dot(a, a) + splat(1e-37f)));
}
/// Likewise, for colour only.
HWY_INLINE Float3 normalize(const Float3& a) {
  return a * inverse_root(
                 hn::MulAdd(a.x, a.x, hn::MulAdd(a.y, a.y, hn::MulAdd(a.z, a.z, splat(1e-37f)))));
}

HWY_INLINE Float3 select(FloatMask mask, const Float3& yes, const Float3& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

/// For colour only.
HWY_INLINE Float3 mul_add(const Float3& a, const Float3& b, const Float3& c) {
  return {hn::MulAdd(a.x, b.x, c.x), hn::MulAdd(a.y, b.y, c.y), hn::MulAdd(a.z, b.z, c.z)};
}
HWY_INLINE Float fused_dot(const Float3& a, const Float3& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE Float3 mix(const Float3& from, const Float3& to, Float share) {
  return mul_add(to - from, all_three(share), from);
}

HWY_INLINE Float3 operator*(const glm::mat3& matrix, const Float3& vector) {
  return splat(matrix[0]) * vector.x + splat(matrix[1]) * vector.y + splat(matrix[2]) * vector.z;
}

/// An affine matrix in each lane, by rows.
struct Matrix {
  Float4 x;
  Float4 y;
  Float4 z;
};

HWY_INLINE Matrix splat(const Rows& rows) {
  return {splat(rows[0]), splat(rows[1]), splat(rows[2])};
}

HWY_INLINE Float3 transform_vector(const Matrix& matrix, const Float3& vector) {
  return {dot(matrix.x.xyz, vector), dot(matrix.y.xyz, vector), dot(matrix.z.xyz, vector)};
}
HWY_INLINE Float3 transform_point(const Matrix& matrix, const Float3& point) {
  return transform_vector(matrix, point) + Float3{matrix.x.w, matrix.y.w, matrix.z.w};
}

#if HWY_TARGET != HWY_SCALAR
/// The rows of lanes `lane`, `lane` + 4 and so on, side by side.
template <class Tag, class AddressOf>
HWY_INLINE hn::Vec<Tag> load_every_fourth(Tag tag, const AddressOf& address_of, std::size_t lane) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(address_of(lane)));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_every_fourth(half, address_of, lane + hn::MaxLanes(half)),
                       load_every_fourth(half, address_of, lane));
  }
}
#endif

/// Loads four floats for each lane, from `address_of(lane)`. Transposing them takes a quarter of
/// the time of four gathers.
template <class AddressOf>
HWY_INLINE Float4 load_rows(const AddressOf& address_of) {
#if HWY_TARGET == HWY_SCALAR
  const auto* row = reinterpret_cast<const float*>(address_of(std::size_t{0}));
  return {{load(row), load(row + 1), load(row + 2)}, load(row + 3)};
#else
  const Float first = load_every_fourth(floats, address_of, 0);
  const Float second = load_every_fourth(floats, address_of, 1);
  const Float third = load_every_fourth(floats, address_of, 2);
  const Float fourth = load_every_fourth(floats, address_of, 3);
  const Float even_xy = hn::InterleaveLower(floats, first, third);
  const Float odd_xy = hn::InterleaveLower(floats, second, fourth);
  const Float even_zw = hn::InterleaveUpper(floats, first, third);
  const Float odd_zw = hn::InterleaveUpper(floats, second, fourth);
  return {
      {hn::InterleaveLower(floats, even_xy, odd_xy), hn::InterleaveUpper(floats, even_xy, odd_xy),
       hn::InterleaveLower(floats, even_zw, odd_zw)},
      hn::InterleaveUpper(floats, even_zw, odd_zw)};
#endif
}

/// From consecutive rows of four floats.
HWY_INLINE Float4 load_rows(const Vec4* rows) {
  return load_rows([rows](std::size_t lane) { return rows + lane; });
}

/// As `load_along_row`.
HWY_INLINE Float4 load_rows_along_row(const Vec4* first) {
  return load_rows([first](std::size_t lane) { return first + along_row(lane); });
}

/// Two neighbouring words in each lane.
struct IntPair {
  Int first;
  Int second;
};

/// Takes half the time of one gather on some processors. Four words must be readable at each place.
template <class Element>
HWY_INLINE IntPair load_pairs(const Element* base, const PerLane<std::uint32_t>& places) {
  const Float4 row = load_rows([&](std::size_t lane) { return base + places[lane]; });
  return {hn::BitCast(ints, row.xyz.x), hn::BitCast(ints, row.xyz.y)};
}

/// To consecutive rows of four floats.
HWY_INLINE void store_rows(const Float4& value, void* rows) {
  hn::StoreInterleaved4(value.xyz.x, value.xyz.y, value.xyz.z, value.w, floats,
                        static_cast<float*>(rows));
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
