#pragma once

#include <span>
#include <utility>
#include <vector>

#include "effects/particle_mesh.hpp"
#include "spinney/effects/effect.hpp"

namespace spinney::particles {

struct Particle;

/// Turns an effect's particles into triangles in the effect's space, as one camera sees them.
class Mesher {
 public:
  /// What one emitter has drawn.
  struct Part {
    const Appearance* appearance = nullptr;
    MeshletRange meshlets;
  };

  /// `camera` has the camera's axes in the world, and `matrix` leads from the effect to there.
  void mesh(const Effect& effect, const DAffine& matrix, const glm::dmat3& camera);

  [[nodiscard]] const CookedGeometry& geometry() const { return mesh_.cooked(); }
  /// In the order of drawing. None is empty.
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }

 private:
  /// A particle at the time that is shown.
  struct Shown {
    std::uint64_t seed = 0;
    Moment moment{};
    Affine matrix{1};
    Vec4 tint{1};
  };

  [[nodiscard]] Shown show(const Particle& particle) const;
  [[nodiscard]] bool is_born(const Particle& particle) const;
  [[nodiscard]] Affine turned_to_camera(const Particle& particle, const Affine& matrix) const;
  /// Moves `vertices_` from the whole texture to the particle's part of it.
  void apply_window(const Shown& shown);

  void add_particle(const Particle& particle);
  void add_sprite(const Sprite& sprite, const Shown& shown);
  void add_ring(const Ring& ring, const Shown& shown);
  void add_solid(const Solid& solid, const Shown& shown);

  // strips.cpp
  void add_strips(std::span<const Particle> all);
  void make_ribbon(const Ribbon& ribbon);
  void make_track(const Track& track, std::uint64_t family);
  void subdivide(std::uint32_t columns, std::uint32_t subdivisions);

  ParticleMesh mesh_;
  std::vector<Part> parts_;
  glm::mat3 camera_{1};
  float frames_ago_ = 0;
  const Appearance* appearance_ = nullptr;

  std::vector<Vertex> vertices_;
  std::vector<Vertex> coarse_;
  std::vector<Shown> strip_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_family_;
};

}  // namespace spinney::particles
