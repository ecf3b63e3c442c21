#pragma once

#include <atomic>

#include "assets/model_data.hpp"
#include "core/load_guard.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// Counts what one model is about to take, and throws when that is past a limit. Counts are
/// doubles, so that no claim can overflow. It also claims the memory of what it counts.
class Budget {
 public:
  explicit Budget(const LoadLimits& limits) : limits_(limits) {}

  void spend_vertices(double count);
  void spend_geometry(std::size_t vertices, std::size_t indices, std::size_t morph_targets);
  void spend_instances(std::size_t count);

  void spend_nodes(std::size_t count);
  /// `values` is all of their numbers.
  void spend_keys(std::size_t count, double values);

 private:
  LoadLimits limits_;
  double vertices_ = 0;
  double instances_ = 0;
  double nodes_ = 0;
  double keys_ = 0;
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

/// Holds a finished model to the limits, since one may have been stored or made by another library.
void check_totals(const ModelData& model, const LoadLimits& limits);

/// Runs all of one load on its threads and under its guard, and puts `name` in front of any error.
/// Throws for a limit that is itself out of range.
void run_load(std::string_view name, const LoadOptions& options, FunctionRef<void()> work);

[[nodiscard]] Allowance allowance_of(const LoadLimits& given);

}  // namespace spinney
