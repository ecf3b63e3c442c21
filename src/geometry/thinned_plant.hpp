#pragma once

#include "geometry/simplify.hpp"

namespace spinney {

/// How far some points reach in each of a few dozen directions.
class Envelope {
 public:
  explicit Envelope(std::span<const Vec3> points);

  /// The shortest move, roughly, that brings these points inside.
  [[nodiscard]] Vec3 way_in(std::span<const Vec3> points) const;

 private:
  std::vector<Vec4> planes_;  ///< A direction, and the reach along it.
};

/// A part of a plant with fewer triangles. Edge collapse would leave a tree bare, so leaves are
/// dropped instead, and those that stay grow to make up for them: Cook, Halstead, Planck and Ryu,
/// "Stochastic Simplification of Aggregate Detail", 2007.
class ThinnedPlant {
 public:
  struct Options {
    double share = 1;  ///< Of the triangles, to aim for.
    double error = 0;  ///< In metres.
    double size = 1;   ///< Of the whole plant, in metres.
    bool has_two_sides = false;
  };

  ThinnedPlant(GeometryData data, const Options& options);

  [[nodiscard]] bool has_leaves() const { return !leaves_.empty(); }

  /// With a `growth` of 1, the leaves have the area that all had. None leaves the envelope.
  [[nodiscard]] GeometryData grown(double growth, const Envelope& envelope) const;

 private:
  struct Leaf {
    std::vector<std::uint32_t> vertices;
    Vec3 center;
    Vec3 across;  ///< A blade only grows this way. It is 0 for a leaf, which grows every way.
  };

  GeometryData data_;
  std::vector<Leaf> leaves_;
  double kept_area_ = 1;  ///< The share of the leaves'.
};

}  // namespace spinney
