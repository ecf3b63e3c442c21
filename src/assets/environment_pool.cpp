#include "assets/environment_pool.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "assets/cooked_environment.hpp"
#include "assets/prefilter.hpp"
#include "assets/rgb9e5.hpp"
#include "core/ids.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

constexpr std::array<int, environment_level_count> small_sides = {128, 64, 32, 24, 16,
                                                                  16,  16, 16, 16};
/// The texels of these are as wide as their lobes, so they need no blur.
constexpr std::size_t unblurred_levels = 2;

}  // namespace

struct EnvironmentPool::Slot {
  CookedEnvironment cooked;
  std::vector<std::uint32_t> texels;

  explicit Slot(Size panorama_size) {
    cooked.panorama_size = panorama_size;
    std::size_t count = panorama_size.area();
    for (std::size_t i = 0; i < small_sides.size(); ++i) {
      cooked.levels[i] = {static_cast<std::int32_t>(count), small_sides[i]};
      count += Size{small_sides[i], small_sides[i]}.area();
    }
    texels.resize(count);
    cooked.texels = texels;
  }
};

struct EnvironmentPool::Spares {
  std::mutex mutex;
  std::array<std::unique_ptr<Slot>, 2> slots;

  [[nodiscard]] std::unique_ptr<Slot> take() {
    const std::scoped_lock lock(mutex);
    return std::move(slots[slots[0] ? 0 : 1]);
  }
  void keep(std::unique_ptr<Slot> slot) {
    const std::scoped_lock lock(mutex);
    slots[slots[0] ? 1 : 0] = std::move(slot);
  }
};

EnvironmentPool::EnvironmentPool(Size panorama_size)
    : panorama_size_(panorama_size), spares_(std::make_shared<Spares>()) {}

std::shared_ptr<EnvironmentPool::Slot> EnvironmentPool::take_slot() {
  std::unique_ptr<Slot> slot = spares_->take();
  if (!slot) slot = std::make_unique<Slot>(panorama_size_);
  return {slot.release(), [pool = std::weak_ptr(spares_)](Slot* released) {
            std::unique_ptr<Slot> owned(released);
            if (const std::shared_ptr<Spares> spares = pool.lock()) spares->keep(std::move(owned));
          }};
}

Environment EnvironmentPool::make(Painter paint) {
  const std::shared_ptr<Slot> slot = take_slot();
  const Raster<Vec3> light = paint(std::span(slot->texels).first(panorama_size_.area()));
  const Prefilter prefilter(light, {64, 32});
  parallel_for(small_sides.size(), [&](std::size_t i) {
    const auto [first, side] = slot->cooked.levels[i];
    const float roughness = static_cast<float>(i) / (environment_level_count - 1);
    std::ranges::transform(
        i < unblurred_levels ? mirror_level(light, side) : prefilter.blur(side, roughness),
        slot->texels.begin() + first, to_rgb9e5);
  });
  slot->cooked.version = unique_number();
  return CookedEnvironment::handle_of({slot, &slot->cooked});
}

}  // namespace spinney
