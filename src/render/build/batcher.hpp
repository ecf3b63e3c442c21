#pragma once

#include <array>
#include <vector>

#include "render/build/deformer.hpp"
#include "render/build/drawable.hpp"

namespace spinney {

enum class Faces : std::uint8_t {
  as_materials_say,
  both,  ///< Of solid surfaces.
  /// Radiance passes leave out what is blended, and of transmissive surfaces all or the front
  /// faces.
  without_glass,
  with_back_of_glass,
};

/// Puts drawables into a pass's phases, in order.
class Batcher {
 public:
  struct Job {
    Pass& pass;  ///< It has just been started.
    DVec3 eye;   ///< The pass's, relative to the camera's.
    const Frustum& frustum;
    Deformer& deformer;
    Faces faces;
  };

  /// Takes those that are seen, or for a shadow map those that cast.
  void fill(const Job& job, std::span<const Drawable> drawables);
  /// Takes all that rays can meet, in no order, and with blocks of instances left whole.
  static void fill_for_rays(const Job& job, std::span<const Drawable> drawables);

 private:
  /// A placement on its way into a batch.
  struct Candidate {
    const Drawable* drawable = nullptr;
    const CookedGeometry* geometry = nullptr;  ///< In its pose.
    std::uint32_t material = 0;
    std::uint32_t instance = 0;
    double depth = 0;         ///< Of its origin.
    double center_depth = 0;  ///< Of its geometry's centre.
  };

  /// Meshlets of one emitter that no blended part of the scene comes between.
  struct ParticleRun {
    std::size_t slot = 0;     ///< How many of those parts are drawn before it.
    std::size_t emitter = 0;  ///< In `emitters_`.
    MeshletRange meshlets;
  };

  [[nodiscard]] static const CookedGeometry* posed(const Job& job, const Drawable& drawable,
                                                   std::uint32_t instance);
  void add(const Job& job, const Drawable& drawable);
  void batch_solid(const Job& job, Phase phase);
  void batch_blended(const Job& job);
  void slot_particles(const Job& job);
  /// Without `meshlets`, all of the drawable's.
  static void append(const Job& job, Phase phase, const Candidate& candidate, Side side,
                     std::optional<MeshletRange> meshlets = {});

  std::array<std::vector<Candidate>, phase_count> candidates_;
  std::vector<Candidate> emitters_;  ///< Of blended particles.
  std::vector<ParticleRun> particle_runs_;
};

}  // namespace spinney
