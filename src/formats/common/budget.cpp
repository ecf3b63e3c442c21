#include "formats/common/budget.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

// Bytes that one takes, with what is made from it while it is prepared.
constexpr double vertex_bytes = 48;
constexpr double morphed_vertex_bytes = 24;
constexpr double index_bytes = 10;
constexpr double instance_bytes = 128;
constexpr double placed_part_bytes = 128;

void add_within(double& total, double count, std::size_t limit, std::string_view things) {
  total += count;
  if (!(total <= static_cast<double>(limit))) {
    fail(ErrorKind::limit, "a count of {0:.0f} {1} is past the limit of {2} (`limits.{1}`)", total,
         things, limit);
  }
}

void check_limits(const LoadLimits& given) {
  const auto check = [](std::string_view name, int value, int most) {
    if (value < 1 || value > most) {
      fail("load_model: limits.{} is {}, but must be from 1 to {}", name, value, most);
    }
  };
  check("picture_side", given.picture_side, limits::picture_side);
  check("nesting", given.nesting, limits::nesting);
  if (!(given.time > Duration())) {
    fail("load_model: limits.time is {} s, but must be above 0", given.time.in_seconds());
  }
}

}  // namespace

void Budget::spend_vertices(double count) {
  add_within(vertices_, count, limits_.vertices, "vertices");
  claim_memory(count * vertex_bytes);
}

void Budget::spend_geometry(std::size_t vertices, std::size_t indices, std::size_t morph_targets) {
  constexpr double indices_a_vertex = 6;  // As in a closed surface.
  const auto own = static_cast<double>(vertices);
  const double morphed = own * static_cast<double>(morph_targets);
  const auto corners = static_cast<double>(indices);
  add_within(vertices_, std::max(own + morphed, corners / indices_a_vertex), limits_.vertices,
             "vertices");
  claim_memory(own * vertex_bytes + morphed * morphed_vertex_bytes + corners * index_bytes);
}

void Budget::spend_instances(std::size_t count) {
  add_within(instances_, static_cast<double>(count), limits_.instances, "instances");
  claim_memory(static_cast<double>(count) * instance_bytes);
}

void Budget::spend_nodes(std::size_t count) {
  add_within(nodes_, static_cast<double>(count), limits_.nodes, "nodes");
  claim_memory(static_cast<double>(count) * sizeof(ModelData::Node));
}

void Budget::spend_keys(std::size_t count, double values) {
  add_within(keys_, static_cast<double>(count), limits_.keys, "keys");
  claim_memory((static_cast<double>(count) + values) * sizeof(float));
}

void TexelBudget::spend(const std::optional<Texture>& texture) {
  if (!texture) return;
  const std::uint64_t spent = spent_ += texture->size().area();
  if (spent > limit_) {
    fail(ErrorKind::limit, "its textures are past the limit of {} texels (`limits.texels`)",
         limit_);
  }
}

void check_totals(const ModelData& model, const LoadLimits& limits) {
  // Many nodes that share a mesh of many parts take little until they are put into a scene.
  double parts = 0;
  for (const ModelData::Node& node : model.nodes) {
    if (node.mesh) parts += static_cast<double>(model.meshes[*node.mesh].size());
  }
  check_memory(parts * placed_part_bytes);

  const ScopedValue is_claimed_already(LoadGuard::current(), nullptr);
  Budget budget(limits);
  for (const Geometry& geometry : model.geometries) {
    budget.spend_geometry(geometry.positions().size(), geometry.indices().size(),
                          geometry.morph_target_count());
  }
  budget.spend_nodes(model.nodes.size());
  for (const ModelData::Node& node : model.nodes) {
    if (node.instances) budget.spend_instances(node.instances->count());
    if (node.batch) budget.spend_instances(model.batches[*node.batch].slots.size());
  }
  std::set<const Keyframes*> counted;
  const auto spend = [&](const Keyframes& keys) {
    if (counted.insert(&keys).second) budget.spend_keys(keys.times.size(), 0);
  };
  for (const Clip& clip : model.clips) {
    for (const Channel& channel : clip.channels) spend(*channel.keys);
    for (const PointerChannel& channel : clip.pointers) spend(*channel.keys);
  }
  TexelBudget texels(limits);
  for (const Texture& texture : model.textures) texels.spend(texture);
}

Allowance allowance_of(const LoadLimits& given) {
  return {given.time, given.memory_bytes.value_or(limits::default_load_memory())};
}

void run_load(std::string_view name, const LoadOptions& options, FunctionRef<void()> work) {
  check_limits(options.limits);
  Workers workers(options.threads);
  LoadGuard guard = {allowance_of(options.limits), options.progress};
  with_file(name, [&] { guard.run([&] { workers.run(work); }); });
}

}  // namespace spinney
