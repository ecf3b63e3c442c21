#pragma once

#include <atomic>

#include "assets/model_data.hpp"
#include "spinney/loaders/load_model.hpp"

namespace spinney {

/// Counts what one model is about to take, and throws when that is past a limit. Counts are
/// doubles, so that no claim can overflow.
class Budget {
 public:
  explicit Budget(const LoadLimits& limits) : limits_(limits) {}

  void spend_vertices(double count);
  void spend_geometry(std::size_t vertices, std::size_t indices, std::size_t morph_targets);
  void spend_instances(std::size_t count);

  /// For a model that was mapped, or that another library made.
  void spend_all(const ModelData& model);

 private:
  LoadLimits limits_;
  double vertices_ = 0;
  double instances_ = 0;
};

/// Likewise for textures, which any number of threads decode.
class TexelBudget {
 public:
  explicit TexelBudget(const LoadLimits& limits) : limit_(limits.texels) {}

  void spend(const std::optional<Texture>& texture);

 private:
  std::uint64_t limit_;
  std::atomic<std::uint64_t> spent_ = 0;
};

/// Throws for a limit that is itself out of range.
void check_limits(const LoadLimits& given);

}  // namespace spinney
