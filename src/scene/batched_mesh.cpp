#include "spinney/scene/batched_mesh.hpp"

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "scene/batch_data.hpp"

namespace spinney {
namespace {

constexpr Color untinted = {1, 1, 1};

std::uint32_t checked(const BatchedMesh& batch, std::size_t index, std::string_view function) {
  if (index >= batch.count()) {
    fail("{}: instance {} is past the last of {}", function, index, batch.count());
  }
  if (!batch.contains(index)) fail("{}: instance {} is deleted", function, index);
  return static_cast<std::uint32_t>(index);
}

std::optional<std::size_t> room_after(std::size_t used, std::optional<std::size_t> limit) {
  return limit ? std::optional(*limit - used) : std::nullopt;
}

}  // namespace

void BatchData::set_kind(std::uint32_t index, const Kind& kind) {
  if (kinds[index] == kind) return;
  if (kinds[index].geometry) {
    const auto old = blocks.find(kinds[index]);
    old->second.tree.erase(index, places);
    if (old->second.tree.empty()) blocks.erase(old);
  }
  kinds[index] = kind;
  if (kind.geometry) blocks[kind].tree.insert(index, places);
  refresh.invalidate();
}

std::vector<std::uint32_t> BatchData::instances_of(GeometryId geometry) const {
  std::vector<std::uint32_t> found;
  for (const bool is_visible : {false, true}) {
    if (const auto block = blocks.find({geometry, is_visible}); block != blocks.end()) {
      const std::span<const std::uint32_t> own = block->second.tree.order();
      found.insert(found.end(), own.begin(), own.end());
    }
  }
  return found;
}

const std::map<BatchData::Kind, InstanceBlock>& BatchData::blocks_of(const BatchedMesh& batch) {
  BatchData& data = *batch.data_;
  data.refresh.ensure([&] {
    for (auto& [kind, block] : data.blocks) {
      block.matrices = data.matrices;
      block.colors = data.colors;
      block.refit(data.places);
    }
  });
  return data.blocks;
}

BatchedMesh::BatchedMesh(const BatchLimits& limits) : data_(std::make_unique<BatchData>()) {
  data_->limits = limits;
}
BatchedMesh::BatchedMesh(BatchedMesh&& other) noexcept = default;
BatchedMesh& BatchedMesh::operator=(BatchedMesh&& other) noexcept = default;
BatchedMesh::~BatchedMesh() = default;

std::uint32_t BatchedMesh::add_instance(GeometryId geometry) {
  if (!geometry) fail("BatchedMesh::add_instance: the geometry id is empty");
  const std::size_t most = std::min(data_->limits.instances.value_or(SIZE_MAX), limits::elements);
  if (instance_count() >= most) {
    fail(ErrorKind::limit, "BatchedMesh::add_instance: the batch is at its limit of {} instances",
         most);
  }
  const auto index =
      data_->free.count() > 0 ? data_->free.take() : static_cast<std::uint32_t>(count());
  if (index == count()) {
    data_->kinds.emplace_back();
    data_->matrices.emplace_back(1);
    if (!data_->colors.empty()) data_->colors.emplace_back();
  }
  data_->matrices[index] = Affine(1);
  if (!data_->colors.empty()) data_->colors[index] = untinted;
  data_->set_kind(index, {geometry});
  return index;
}

void BatchedMesh::delete_instance(std::size_t index) {
  const std::uint32_t instance = checked(*this, index, "BatchedMesh::delete_instance");
  data_->free.add(instance);
  data_->set_kind(instance, {});
}

std::size_t BatchedMesh::count() const { return data_->kinds.size(); }

std::size_t BatchedMesh::instance_count() const { return count() - data_->free.count(); }

bool BatchedMesh::contains(std::size_t index) const {
  return index < count() && data_->kinds[index].geometry;
}

bool BatchedMesh::is_drawn(std::size_t index) const {
  return contains(index) && data_->kinds[index].is_visible;
}

bool BatchedMesh::is_visible(std::size_t index) const {
  return data_->kinds[checked(*this, index, "BatchedMesh::is_visible")].is_visible;
}

void BatchedMesh::set_visible(std::size_t index, bool visible) {
  const std::uint32_t instance = checked(*this, index, "BatchedMesh::set_visible");
  data_->set_kind(instance, {data_->kinds[instance].geometry, visible});
}

GeometryId BatchedMesh::geometry(std::size_t index) const {
  return data_->kinds[checked(*this, index, "BatchedMesh::geometry")].geometry;
}

void BatchedMesh::set_geometry(std::size_t index, GeometryId geometry) {
  const std::uint32_t instance = checked(*this, index, "BatchedMesh::set_geometry");
  if (!geometry) fail("BatchedMesh::set_geometry: the geometry id is empty");
  data_->set_kind(instance, {geometry, data_->kinds[instance].is_visible});
}

Affine BatchedMesh::matrix(std::size_t index) const {
  return data_->matrices[checked(*this, index, "BatchedMesh::matrix")];
}

void BatchedMesh::set_matrix(std::size_t index, const InstanceMatrix& matrix) {
  const std::uint32_t instance = checked(*this, index, "BatchedMesh::set_matrix");
  data_->matrices[instance] = checked_matrix(matrix, index, "BatchedMesh::set_matrix");
  data_->blocks[data_->kinds[instance]].tree.touch(instance, data_->places);
  data_->refresh.invalidate();
}

Color BatchedMesh::color(std::size_t index) const {
  checked(*this, index, "BatchedMesh::color");
  return data_->colors.empty() ? untinted : data_->colors[index];
}

void BatchedMesh::set_color(std::size_t index, const Color& color) {
  checked(*this, index, "BatchedMesh::set_color");
  check_color(color, index, "BatchedMesh::set_color");
  data_->colors.resize(count(), untinted);
  data_->colors[index] = color;
  data_->refresh.invalidate();
}

const BatchLimits& BatchedMesh::limits() const { return data_->limits; }

void BatchedMesh::set_limits(const BatchLimits& limits) {
  std::size_t end = count();
  while (end > 0 && !contains(end - 1)) --end;
  if (limits.instances && *limits.instances < end) {
    fail("BatchedMesh::set_limits: instance {} is in use, past the limit of {}", end - 1,
         *limits.instances);
  }
  with_place("BatchedMesh::set_limits", [&] { data_->ranges.fit_into(limits); });
  data_->limits = limits;
  data_->free.drop_from(end);
  data_->kinds.resize(end);
  data_->matrices.resize(end);
  if (!data_->colors.empty()) data_->colors.resize(end);
  data_->refresh.invalidate();
}

GeometryRange BatchedMesh::add_geometry(const Assets& assets, GeometryId geometry,
                                        const Reservation& reservation) {
  return with_place("BatchedMesh::add_geometry", [&] {
    return data_->ranges.add(geometry, assets.geometries.get(geometry), reservation, limits());
  });
}

void BatchedMesh::replace_geometry(const Assets& assets, GeometryId old_geometry,
                                   GeometryId new_geometry) {
  with_place("BatchedMesh::replace_geometry", [&] {
    data_->ranges.replace(old_geometry, new_geometry, assets.geometries.get(new_geometry));
  });
  for (const std::uint32_t index : data_->instances_of(old_geometry)) {
    set_geometry(index, new_geometry);
  }
}

void BatchedMesh::delete_geometry(GeometryId geometry) {
  for (const std::uint32_t index : data_->instances_of(geometry)) delete_instance(index);
  data_->ranges.erase(geometry);
}

std::optional<GeometryRange> BatchedMesh::geometry_range(GeometryId geometry) const {
  return data_->ranges.find(geometry);
}

std::vector<GeometryRange> BatchedMesh::geometry_ranges() const { return data_->ranges.all(); }

void BatchedMesh::optimize() { data_->ranges.close_gaps(); }

std::optional<std::size_t> BatchedMesh::unused_vertex_count() const {
  return room_after(data_->ranges.next_vertex(), limits().vertices);
}

std::optional<std::size_t> BatchedMesh::unused_index_count() const {
  return room_after(data_->ranges.next_index(), limits().indices);
}

}  // namespace spinney
