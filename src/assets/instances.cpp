#include "spinney/assets/instances.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <list>
#include <numeric>

#include "assets/instance_block.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/refresh.hpp"

namespace spinney {

using detail::InstanceData;

struct detail::InstanceData {
  std::vector<Affine> matrices;
  std::vector<Color> colors;
  std::vector<float> weights;
  std::vector<float> largest_weights;
  InstanceBlock block;
  BoundsTree::Places places;
  Refresh refresh;

  [[nodiscard]] static std::shared_ptr<InstanceData> make(std::vector<Affine> matrices) {
    auto data = std::make_shared<InstanceData>();
    data->matrices = std::move(matrices);
    data->places.resize(data->matrices.size());
    for (std::uint32_t i = 0; i < data->matrices.size(); ++i) {
      data->block.tree.insert(i, data->places);
    }
    return data;
  }

  void find_largest_weights() {
    std::ranges::fill(largest_weights, 0.0f);
    for (auto weight = weights.begin(); weight != weights.end();) {
      for (float& largest : largest_weights) largest = std::max(largest, std::abs(*weight++));
    }
  }

  static const InstanceBlock& fresh_block(const Instances& instances) {
    InstanceData& data = *instances.data_;
    data.refresh.ensure([&] {
      data.block.matrices = data.matrices;
      data.block.colors = data.colors;
      data.block.weights = data.weights;
      data.find_largest_weights();
      data.block.largest_weights = data.largest_weights;
      data.block.refit(data.places);
    });
    return data.block;
  }

  [[nodiscard]] static InstanceData& to_change(Instances& instances) {
    if (instances.data_.use_count() > 1) {
      fresh_block(instances);  // So that no reader of another copy writes while this one copies.
      instances.data_ = std::make_shared<InstanceData>(*instances.data_);
    }
    instances.data_->refresh.invalidate();
    return *instances.data_;
  }
};

namespace {

std::size_t checked_count(std::size_t count) {
  if (count > limits::elements) {
    fail(ErrorKind::limit, "Instances: {} are more than the limit of {}", count, limits::elements);
  }
  return count;
}

void check_run(const Instances& instances, std::size_t first, std::size_t count,
               std::string_view function) {
  if (first > instances.count() || count > instances.count() - first) {
    fail("{}: instance {} is past the last of {}", function, std::max(first, instances.count()),
         instances.count());
  }
}

/// `values` may be a view of `array`.
template <class Value>
void overwrite(std::vector<Value>& array, std::size_t first, std::span<const Value> values) {
  std::memmove(static_cast<void*>(&array[first]), values.data(), values.size_bytes());
}

/// An instance has `stride` values.
template <class Value>
void reorder(std::vector<Value>& array, std::span<const std::size_t> order) {
  const std::vector<Value> old = array;
  const std::size_t stride = array.size() / order.size();
  for (std::size_t i = 0; i < array.size(); ++i) {
    array[i] = old[order[i / stride] * stride + i % stride];
  }
}

}  // namespace

const InstanceBlock& InstanceBlock::of(const Instances& instances) {
  return InstanceData::fresh_block(instances);
}

Instances::Instances(std::size_t count)
    : data_(InstanceData::make(std::vector(checked_count(count), Affine(1)))) {}

Instances::Instances(std::vector<Affine> matrices) {
  checked_count(matrices.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    matrices[i] = checked_matrix(matrices[i], i, "Instances");
  }
  data_ = InstanceData::make(std::move(matrices));
  InstanceData::fresh_block(*this);  // These are likely final, and loaders have threads to spare.
}

Affine Instances::matrix(std::size_t index) const {
  check_run(*this, index, 1, "Instances::matrix");
  return data_->matrices[index];
}

std::span<const Affine> Instances::matrices() const { return data_->matrices; }

void Instances::set_matrix(std::size_t index, const InstanceMatrix& matrix) {
  check_run(*this, index, 1, "Instances::set_matrix");
  const Affine checked = checked_matrix(matrix, index, "Instances::set_matrix");
  InstanceData& data = InstanceData::to_change(*this);
  data.matrices[index] = checked;
  data.block.tree.touch(static_cast<std::uint32_t>(index), data.places);
}

void Instances::set_matrices(std::size_t first, std::span<const Affine> matrices) {
  check_run(*this, first, matrices.size(), "Instances::set_matrices");
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    static_cast<void>(checked_matrix(matrices[i], first + i, "Instances::set_matrices"));
  }
  if (matrices.empty()) return;
  InstanceData& data = InstanceData::to_change(*this);
  overwrite(data.matrices, first, matrices);
  for (std::size_t i = first; i < first + matrices.size(); ++i) {
    data.block.tree.touch(static_cast<std::uint32_t>(i), data.places);
  }
}

void Instances::set_matrices(std::size_t first, std::span<const glm::mat4> matrices) {
  std::vector<Affine> checked(matrices.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    checked[i] = checked_matrix(matrices[i], first + i, "Instances::set_matrices");
  }
  set_matrices(first, checked);
}

Color Instances::color(std::size_t index) const {
  check_run(*this, index, 1, "Instances::color");
  return data_->colors.empty() ? Color{1, 1, 1} : data_->colors[index];
}

std::span<const Color> Instances::colors() const { return data_->colors; }

void Instances::set_colors(std::size_t first, std::span<const Color> colors) {
  check_run(*this, first, colors.size(), "Instances::set_colors");
  for (std::size_t i = 0; i < colors.size(); ++i) {
    check_color(colors[i], first + i, "Instances::set_colors");
  }
  if (colors.empty()) return;
  InstanceData& data = InstanceData::to_change(*this);
  data.colors.resize(count(), {1, 1, 1});
  overwrite(data.colors, first, colors);
}

std::span<const float> Instances::morph_weights(std::size_t index) const {
  check_run(*this, index, 1, "Instances::morph_weights");
  const std::size_t each = data_->largest_weights.size();
  return morph_weights().subspan(index * each, each);
}

std::span<const float> Instances::morph_weights() const { return data_->weights; }

void Instances::set_morph_weights(std::size_t first, std::size_t count,
                                  std::span<const float> weights) {
  constexpr std::string_view function = "Instances::set_morph_weights";
  check_run(*this, first, count, function);
  if (count == 0 && weights.empty()) return;
  std::size_t each = data_->largest_weights.size();
  if (each == 0) each = std::max<std::size_t>(weights.size() / std::max<std::size_t>(count, 1), 1);
  if (weights.size() != each * count) {
    fail("{}: {} weights are not {} for each of {} instances", function, weights.size(), each,
         count);
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i])) {
      fail("{}: weight {} of instance {} is not finite", function, i % each, first + i / each);
    }
  }
  InstanceData& data = InstanceData::to_change(*this);
  data.weights.resize(each * data.matrices.size());
  data.largest_weights.resize(each);
  overwrite(data.weights, first * each, weights);
}

void sort_instances(Instances& instances,
                    const std::function<bool(std::size_t, std::size_t)>& comes_before) {
  if (instances.count() == 0) return;
  std::vector<std::size_t> order(instances.count());
  std::iota(order.begin(), order.end(), std::size_t{0});
  // Not std::stable_sort, which clang finds deprecated calls in.
  std::list<std::size_t> sorted(order.begin(), order.end());
  sorted.sort(std::cref(comes_before));
  std::ranges::copy(sorted, order.begin());
  InstanceData& data = InstanceData::to_change(instances);
  reorder(data.matrices, order);
  reorder(data.colors, order);
  reorder(data.weights, order);
  data.block.tree.touch_all();
}

}  // namespace spinney
