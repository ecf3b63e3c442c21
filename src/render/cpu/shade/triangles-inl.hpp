// The attributes of the triangles that a packet's fragments lie on.

#if defined(SPINNEY_CPU_TRIANGLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_TRIANGLES_INL
#undef SPINNEY_CPU_TRIANGLES_INL
#else
#define SPINNEY_CPU_TRIANGLES_INL
#endif

#include "render/cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

/// A value at a triangle's first corner, and its change along the edges to the other two.
template <class Value>
struct Interpolant {
  Value start;
  Value first_edge;
  Value second_edge;

  HWY_INLINE void set(const Value& a, const Value& b, const Value& c) {
    start = a;
    first_edge = b - a;
    second_edge = c - a;
  }
  [[nodiscard]] HWY_INLINE Value change(Float first, Float second) const {
    return first_edge * first + second_edge * second;
  }
  [[nodiscard]] HWY_INLINE Value at(Float first, Float second) const {
    return start + change(first, second);
  }
};

/// Each lane's triangle. Positions are in view space, normals and tangents in the object's.
struct Triangles {
  /// Those that it holds. Within a large triangle, one load serves many packets.
  PerLane<std::uint32_t> ids{};
  std::uint32_t object = 0;  ///< The one that all lanes are of, if there is one.
  Matrix view_from_object;
  Float4 pivot;          ///< In `w`, the object's handedness.
  Matrix normal_matrix;  ///< In each `w`, the sign that it gives to the cofactors.
  Float side;            ///< -1 for a back face.
  Float handedness;      ///< Of the tangent frame.
  Interpolant<Float3> position;
  Interpolant<Float3> normal;
  Interpolant<Float3> tangent;
  std::array<Interpolant<Float>, 2> u;
  std::array<Interpolant<Float>, 2> v;
  Interpolant<Float3> color;
  Interpolant<Float> alpha;
  Interpolant<Float> height;  ///< In the object's space.
  Float3 tint;
  Float3 face_normal;
  std::array<Float3, 3> corner_normals;  ///< In view space, and of any length.
};

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
