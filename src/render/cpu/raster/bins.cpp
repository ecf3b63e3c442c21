#include "render/cpu/raster/bins.hpp"

#include "core/fail.hpp"

namespace spinney::cpu {

void Bins::reset(const Setup& setup) {
  setup_ = &setup;
  items_.clear();
  object_count_ = 0;
  triangles_.clear();
  links_.assign(1, {});  // Link 0 ends every list.
  last_links_.assign(setup.tile_count(), 0);
}

template <class Touches>
void Bins::add_where(const Item& item, const Touches& touches) {
  if (links_.size() + last_links_.size() > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorKind::limit, "the scene has too many large triangles for a picture of this size");
  }
  const auto number = static_cast<std::uint32_t>(items_.size());
  items_.push_back(item);
  ++costs.counters[binned_items];
  const Rect& rect = item.bounds.rect;
  const Size grid = {setup_->tile_columns, setup_->tile_rows};
  for (int y = rect.top / tile_subpixels; y <= rect.bottom / tile_subpixels; ++y) {
    for (int x = rect.left / tile_subpixels; x <= rect.right / tile_subpixels; ++x) {
      if (!touches(x * tile_subpixels, y * tile_subpixels)) continue;
      std::uint32_t& last = last_links_[grid.index(x, y)];
      links_.push_back({number, last});
      last = static_cast<std::uint32_t>(links_.size() - 1);
    }
  }
}

const Object& Bins::keep(const Object& object) {
  if (object_count_ == objects_.size()) objects_.emplace_back();
  return objects_[object_count_++] = object;
}

void Bins::add(const Item& item) {
  add_where(item, [](int, int) { return true; });
}

void Bins::add(const Object& object, std::uint32_t meshlet, const BinnedTriangle& triangle) {
  ScreenBounds bounds = triangle.on_screen.bounds();
  bounds.rect = bounds.rect.within(setup_->picture);
  const auto misses = [&](SamplePosition sample) { return bounds.rect.pixels(sample).empty(); };
  if (std::ranges::all_of(setup_->samples, misses)) return;

  Item item =
      item_for(Item::Kind::triangle, object, static_cast<std::uint32_t>(triangles_.size()), bounds);
  item.meshlet = meshlet;
  triangles_.push_back(triangle);
  if (bounds.rect.longer_side() < tile_subpixels / 2) {
    add(item);
    return;
  }
  const std::array<Edge, 3> edges = edges_of(triangle.on_screen);
  add_where(item, [&](int left, int top) {
    const Rect tile = {left, top, left + tile_subpixels - 1, top + tile_subpixels - 1};
    return std::ranges::all_of(edges, [&](const Edge& edge) { return edge.max_within(tile) >= 0; });
  });
}

namespace {

/// Groups are split while they are near, since that is where the work is.
void plan_plant_jobs(const PlantBlock& block, BinJob job, std::vector<BinJob>& jobs) {
  const PlantGroup& group = *job.plants;
  const Vec3 gap = glm::max(glm::abs(block.viewer - group.center) - group.half_size, 0.0f);
  if (group.holds_plants || group.groups()->holds_plants ||
      glm::length(gap) > glm::length(group.half_size)) {
    jobs.push_back(job);
    return;
  }
  for (const PlantGroup& child : std::span(group.groups(), group.child_count)) {
    plan_plant_jobs(block,
                    {.kind = job.kind,
                     .draw = job.draw,
                     .first = job.first + child.first_number,
                     .plants = &child},
                    jobs);
  }
}

}  // namespace

void plan_bin_jobs(const Setup& setup, std::vector<BinJob>& jobs) {
  // A meshlet costs from nanoseconds, if it is culled, to microseconds, if it is large.
  constexpr std::uint32_t meshlets_in_job = 64;
  // Most of a block is culled or binned in groups, so its jobs can stand for far more.
  constexpr std::size_t max_jobs_in_block = 64;

  jobs.clear();
  for (std::uint32_t i = 0; i < setup.pass->plant_blocks.size(); ++i) {
    const PlantBlock& block = setup.pass->plant_blocks[i];
    plan_plant_jobs(block,
                    {.kind = BinJob::Kind::plants,
                     .draw = i,
                     .first = block.first_number,
                     .plants = block.root},
                    jobs);
  }
  std::uint32_t room = 0;
  for (std::uint32_t draw = 0; draw < setup.draws.size(); ++draw) {
    const Placement& placement = *setup.draws[draw].placement;
    const MeshletRange meshlets = setup.program_of(draw).meshlets;
    if (placement.instance == Placement::of_plants) {
      room = 0;
    } else if (placement.instance == Placement::whole_block) {
      const std::span levels = placement.block->tree.levels();
      std::uint32_t level = 0;
      while (levels[level].size() > max_jobs_in_block) ++level;
      for (std::uint32_t group = 0; group < levels[level].size(); ++group) {
        jobs.push_back({.kind = BinJob::Kind::group, .draw = draw, .first = group, .level = level});
      }
      room = 0;
    } else if (meshlets.count > meshlets_in_job) {
      for (std::uint32_t done = 0; done < meshlets.count; done += meshlets_in_job) {
        jobs.push_back({BinJob::Kind::meshlets, draw, meshlets.first + done,
                        std::min(meshlets_in_job, meshlets.count - done)});
      }
      room = 0;
    } else {
      if (room == 0 || meshlets.count > room) {
        jobs.push_back({.kind = BinJob::Kind::whole_draws, .draw = draw});
        room = meshlets_in_job;
      }
      ++jobs.back().count;
      room -= meshlets.count;
    }
  }
}

}  // namespace spinney::cpu
