#pragma once

#include <optional>
#include <variant>

#include "assets/blend.hpp"
#include "effects/quantity.hpp"
#include "spinney/assets/material.hpp"
#include "spinney/assets/texture.hpp"

// What an artist sets on one node of an effect. Times are in frames, and angles in degrees.

namespace spinney::particles {

/// When a particle takes something from its parent.
enum class Inheritance : std::uint8_t { never, at_birth, always };

/// Each particle of the parent emitter bears `count` of this one's.
struct Schedule {
  static constexpr std::uint64_t endless = UINT64_MAX;

  std::uint64_t count = 1;
  Range delay{};
  Range interval{Vec4(1)};
  Range life{Vec4(100)};
  bool ends_with_life = true;
  bool ends_with_parent = false;
  bool ends_with_children = false;
};

/// Where particles start, in their parent's space.
struct Origin {
  enum class Shape : std::uint8_t { point, sphere, circle, line };
  enum class Order : std::uint8_t { random, forward, backward };

  Shape shape = Shape::point;
  bool turns_particles = false;  ///< Their axes, and so their motion, follow the shape.
  /// A point is `from`. A line runs from there `to`, and a circle between those angles. On a
  /// sphere they are the angles about x and about y.
  Range from{};
  Range to{};
  Range radius{};
  Range noise{};  ///< Along a circle or a line.
  std::uint32_t places = 8;
  Order order = Order::random;
  int axis = 2;  ///< A circle's.
};

/// Toward the effect's target.
struct Attraction {
  float force = 0;
  float steering = 1;  ///< The share of the way that a particle turns toward it each frame.
  /// If either is above 0, the force fades out between these distances.
  float near = 0;
  float far = 0;
};

/// Turbulence is a sum of these. Each swings across its own direction, so particles never gather.
struct Wave {
  Vec3 radians_a_metre{0};
  Vec3 swing{0};
  float phase = 0;
};

struct Motion {
  Inheritance location_bond = Inheritance::always;
  Inheritance rotation_bond = Inheritance::always;
  Inheritance scale_bond = Inheritance::always;
  Origin origin{};
  Quantity location{};
  Quantity rotation{};          ///< About z, then x, then y.
  std::optional<Range> axis{};  ///< With one, the rotation's first number is about this.
  Quantity scale{.start = {Vec4(1)}};
  bool has_one_scale = false;
  Vec3 gravity{0};
  std::optional<Attraction> attraction{};
  std::vector<Wave> turbulence{};
};

struct Fade {
  float frames = 0;
  Easing easing{};
};

/// The part of its texture that a particle shows, in texels.
struct Window {
  enum class Loop : std::uint8_t { once, repeat, mirror };

  Quantity start{};
  Quantity size{};
  /// It steps through a sheet of such windows, row by row.
  glm::ivec2 sheet{1};
  float frames_a_step = 1;
  Range first_step{};
  Loop loop = Loop::once;
};

enum class Billboard : std::uint8_t { facing, about_y, fixed, rolled, along_motion };

struct Sprite {
  /// Lower left, lower right, upper left and upper right.
  std::array<Vec2, 4> corners = {{{-0.5f, -0.5f}, {0.5f, -0.5f}, {-0.5f, 0.5f}, {0.5f, 0.5f}}};
  std::array<Vec4, 4> tints = {Vec4(1), Vec4(1), Vec4(1), Vec4(1)};
};

/// Two bands round the z axis. An edge is a radius and a height.
struct Ring {
  std::uint32_t segments = 16;
  Quantity outer{};
  Quantity inner{};
  Quantity center_ratio{};
  Quantity outer_color{};
  Quantity inner_color{};
  Quantity start_angle{};
  Quantity end_angle{.start = {Vec4(360)}};
  bool is_centered = false;  ///< If so, `end_angle` is the width of an arc about +x.
  Vec2 faded_angles{0};      ///< At its start and at its end.
};

/// A strip through the particles of one parent, across their x axes.
struct Ribbon {
  Vec2 edges{-0.5f, 0.5f};
  std::array<Vec4, 2> tints = {Vec4(1), Vec4(1)};
  bool faces_eye = false;
  std::uint32_t subdivisions = 1;
};

/// Likewise, but across its own course as the eye sees it.
struct Track {
  Vec3 widths{1};  ///< At its oldest particle, its middle and its newest.
  /// Left, centre and right.
  std::array<Quantity, 3> end_colors{};
  std::array<Quantity, 3> middle_colors{};
  std::uint32_t subdivisions = 1;
};

struct Vertex {
  Vec3 position{0};
  Vec2 uv{0};
  Vec4 color{1};   ///< Linear.
  Vec3 normal{0};  ///< If it is zero, its triangles give it one.
};

struct Solid {
  std::vector<Vertex> vertices;
  std::vector<glm::uvec3> triangles;
};

struct Appearance {
  std::variant<std::monostate, Sprite, Ring, Ribbon, Track, std::shared_ptr<const Solid>> shape{};
  Billboard billboard = Billboard::fixed;
  bool draws_newest_first = false;
  Quantity color{.start = {Vec4(1)}};  ///< A ring's or a track's is that of its centre.
  Inheritance color_bond = Inheritance::never;
  Fade fade_in{};
  Fade fade_out{};

  Material material{};
  Blend blend = Blend::normal;
  std::optional<Texture> texture{};
  std::optional<Window> window{};
};

struct Emitter {
  std::uint32_t parent = 0;
  std::vector<std::uint32_t> children{};
  Schedule schedule{};
  Motion motion{};
  Appearance appearance{};
};

}  // namespace spinney::particles
