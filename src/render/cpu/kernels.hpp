#pragma once

#include <span>
#include <string_view>

#include "render/cpu/raster/bins.hpp"

namespace spinney::cpu {

struct Tile;

/// The kernels' entry points, for one instruction set.
struct Kernels {
  std::string_view name;
  void (*run_bin_job)(const Setup& setup, const BinJob& job, Bins& bins);
  void (*draw_tile)(const BinnedPass& pass, std::size_t index, Tile& tile);
  void (*develop_pixels)(const Look& look, std::span<const Vec4> radiance, std::span<Pixel> pixels);
};

/// Those that this processor runs, best first. `SPINNEY_AVX512=0` in the environment leaves that
/// out.
[[nodiscard]] std::span<const Kernels> supported_kernels();

/// Those in use, which are the best unless a test has chosen others.
[[nodiscard]] const Kernels& kernels();
void use_kernels(const Kernels& chosen);

}  // namespace spinney::cpu
