#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "render/cpu/counters.hpp"
#include "render/cpu/setup.hpp"

namespace spinney::cpu {

/// Something that tiles must look at. Whatever is small on the screen is binned by its bounds
/// alone, and is opened only inside a tile, if it is not hidden there.
struct Item {
  enum class Kind : std::uint8_t { group, instance, meshlet, triangle, plant_group, plant };

  Kind kind = Kind::triangle;
  std::uint8_t level = 0;  ///< Of a group.
  Phase phase = opaque_phase;
  std::uint32_t draw = 0;      ///< For plants that are not opened yet, their block.
  std::uint32_t instance = 0;  ///< Likewise, the number of the first.
  std::uint32_t index = 0;     ///< Of a group, of a meshlet, or into `Bins::triangles`.
  ScreenBounds bounds;
  std::uint32_t meshlet = 0;  ///< That a triangle is from.
  /// A `PlantGroup`, a `PackedPlant`, or for a plant's meshlet or triangle its `Object`.
  const void* plants = nullptr;
};

/// A triangle of a large meshlet, or a piece of one, transformed and clipped once for all tiles.
struct BinnedTriangle {
  ScreenTriangle on_screen;
  std::uint32_t number = 0;  ///< Within its meshlet.
};

/// What one worker has binned. Which worker bins what varies from run to run; the picture does not.
class alignas(64) Bins {
 public:
  void reset(const Setup& setup);

  /// The item's rectangle must lie in the picture.
  void add(const Item& item);

  /// For one of an object's meshlets or triangles.
  [[nodiscard]] Item item_for(Item::Kind kind, const Object& object, std::uint32_t index,
                              const ScreenBounds& bounds) const {
    return {kind,
            0,
            setup_->phase_of(object),
            object.draw,
            object.instance,
            index,
            bounds,
            0,
            object.plant != nullptr ? &object : nullptr};
  }
  /// A plant's object cannot be made again from an item, so it must be one that lives as long as
  /// these.
  [[nodiscard]] const Object& keep(const Object& object);

  /// Drops a triangle that covers no sample, and skips tiles that only its rectangle touches.
  void add(const Object& object, std::uint32_t meshlet, const BinnedTriangle& triangle);

  template <class Visit>
  void for_each_in(std::size_t tile, const Visit& visit) const {
    for (std::uint32_t link = last_links_[tile]; link != 0; link = links_[link].previous) {
      visit(items_[links_[link].item]);
    }
  }

  [[nodiscard]] const BinnedTriangle& triangle(std::uint32_t index) const {
    return triangles_[index];
  }

  Costs costs;

 private:
  /// Each tile's items form a list through one array, so no bin has a capacity of its own.
  struct Link {
    std::uint32_t item = 0;
    std::uint32_t previous = 0;
  };

  template <class Touches>
  void add_where(const Item& item, const Touches& touches);

  const Setup* setup_ = nullptr;
  std::vector<Item> items_;
  std::vector<BinnedTriangle> triangles_;
  std::deque<Object> objects_;  ///< Those past the count keep their memory for later passes.
  std::size_t object_count_ = 0;
  std::vector<Link> links_;
  std::vector<std::uint32_t> last_links_;
};

struct BinnedPass {
  Setup setup;
  std::vector<Bins> bins;  ///< One for each worker.
};

/// A share of binning that one worker takes at a time.
struct BinJob {
  enum class Kind : std::uint8_t { whole_draws, meshlets, group, plants };

  Kind kind = Kind::whole_draws;
  std::uint32_t draw = 0;
  std::uint32_t first = 0;  ///< The first meshlet, or the group.
  std::uint32_t count = 0;  ///< Of draws or meshlets.
  std::uint32_t level = 0;
  const PlantGroup* plants = nullptr;  ///< `draw` is then their block, and `first` their number.
};

/// Replaces `jobs` with ones of about equal size that cover every draw.
void plan_bin_jobs(const Setup& setup, std::vector<BinJob>& jobs);

}  // namespace spinney::cpu
