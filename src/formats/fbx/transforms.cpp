// From the FBX SDK's manual, "Computing transformation matrices":
//   translation · rotation offset · rotation pivot · pre-rotation · rotation · post-rotation⁻¹ ·
//   rotation pivot⁻¹ · scaling offset · scaling pivot · scaling · scaling pivot⁻¹

#include "formats/fbx/transforms.hpp"

#include <algorithm>

#include "core/affine.hpp"

namespace spinney::fbx {
namespace {

enum Term : std::uint8_t {
  translation,
  rotation,
  scaling,
  rotation_offset,
  rotation_pivot,
  scaling_offset,
  scaling_pivot,
  pre_rotation,
  post_rotation
};

constexpr auto term_names = std::to_array<std::string_view>(
    {"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "RotationOffset", "RotationPivot",
     "ScalingOffset", "ScalingPivot", "PreRotation", "PostRotation"});

/// The axes in the order that they are turned about.
constexpr auto rotation_orders = std::to_array<std::array<int, 3>>(
    {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}});

glm::dquat from_euler(const DVec3& angles, std::size_t order = 0) {
  glm::dquat turn(1, 0, 0, 0);
  for (const int axis : rotation_orders[order]) {
    if (angles[axis] == 0) continue;
    turn = glm::angleAxis(glm::radians(angles[axis]), glm::dmat3(1)[axis]) * turn;
  }
  return turn;
}

glm::dquat rotation_at(std::span<const Track> tracks, DVec3 angles, std::size_t order,
                       double time) {
  const glm::dquat none(1, 0, 0, 0);
  glm::dquat composed = none;  // What layers have put after the angles.
  for (const Track& track : tracks) {
    const double share = track.layer->share_at(time);
    if (track.layer->overrides && share == 1) {
      angles = track.at(time);
      composed = none;
    } else if (!track.layer->composes_rotation) {
      angles = value_at({&track, 1}, angles, time);
    } else if (const glm::dquat own = from_euler(track.at(time), order); track.layer->overrides) {
      composed = glm::slerp(composed, glm::conjugate(from_euler(angles, order)) * own, share);
    } else {
      composed *= glm::slerp(none, own, share);
    }
  }
  return from_euler(angles, order) * composed;
}

DVec3 scale_at(std::span<const Track> tracks, DVec3 scale, double time) {
  const auto power = [](const DVec3& base, double exponent) {
    return exponent == 0 ? DVec3(1) : glm::sign(base) * glm::pow(glm::abs(base), DVec3(exponent));
  };
  for (const Track& track : tracks) {
    const double share = track.layer->share_at(time);
    if (!track.layer->multiplies_scale || (track.layer->overrides && share == 1)) {
      scale = value_at({&track, 1}, scale, time);
    } else {
      scale = power(scale, track.layer->overrides ? 1 - share : 1) * power(track.at(time), share);
    }
  }
  return scale;
}

bool is_uneven(const DVec3& scale) {
  return std::abs(scale.x - scale.y) + std::abs(scale.x - scale.z) > 1e-4 * std::abs(scale.x);
}

DVec3 reciprocal(const DVec3& scale) {
  return glm::mix(1.0 / scale, DVec3(1), glm::lessThan(glm::abs(scale), DVec3(1e-9)));
}

}  // namespace

ModelTransform::ModelTransform(const Object& model, const ModelTransform* parent,
                               const Takes& takes)
    : model_(model),
      parent_(parent),
      has_rotation_space_(model.properties.number("RotationActive", 1) != 0 &&
                          model.properties.number("RotationSpaceForLimitOnly") == 0) {
  for (std::size_t term = 0; term < rest_.size(); ++term) {
    rest_[term] = model.properties.vector(term_names[term], DVec3(term == scaling ? 1 : 0));
  }
  const double order = model.properties.number("RotationOrder");
  if (has_rotation_space_ && order > 0 && order < 6) order_ = static_cast<std::size_t>(order);
  const double inherit = model.properties.number("InheritType", 1);
  if (parent != nullptr && (inherit == 0 || inherit == 2)) {
    inherit_ = inherit == 0 ? Inherit::along_own_axes : Inherit::without_parents_scale;
    takes_uneven_scale_ = inherit == 0 ? parent->passes_uneven_scale_ : parent->takes_uneven_scale_;
    needs_outer_node_ = parent->passes_uneven_scale_;
  }
  passes_uneven_scale_ = takes_uneven_scale_ || has_uneven_scale(takes);
}

bool ModelTransform::has_uneven_scale(const Takes& takes) const {
  return is_uneven(rest_[scaling]) || std::ranges::any_of(takes.all(), [&](const Take& take) {
           const std::span tracks = take.tracks_of(model_, term_names[scaling]);
           if (tracks.empty()) return false;
           std::vector<double> times = {take.start, take.end};
           take.add_times(tracks, times);
           return std::ranges::any_of(times, [&](double time) {
             return is_uneven(scale_at(tracks, rest_[scaling], time));
           });
         });
}

DAffine ModelTransform::geometric() const {
  const Properties& properties = model_.properties;
  return to_matrix({properties.vector("GeometricTranslation"),
                    Quat(from_euler(properties.vector("GeometricRotation"))),
                    properties.vector("GeometricScaling", DVec3(1))});
}

ModelTransform::Sampler::Sampler(const ModelTransform& transform, const Take* take)
    : transform_(transform), take_(take) {
  const auto tracks_of = [&](const ModelTransform& own, std::size_t term) {
    return take != nullptr ? take->tracks_of(own.model_, term_names[term])
                           : std::span<const Track>();
  };
  for (std::size_t term = 0; term < tracks_.size(); ++term) {
    tracks_[term] = tracks_of(transform, term);
  }
  // An even scale is the same along any axes.
  if (transform.inherit_ == Inherit::along_own_axes && !transform.needs_outer_node_) return;
  for (const ModelTransform* below = &transform; below->inherit_ != Inherit::as_matrices;
       below = below->parent_) {
    scales_above_.push_back(tracks_of(*below->parent_, scaling));
  }
}

ModelTransform::Pose ModelTransform::Sampler::at(double time) const {
  const auto value = [&](Term term) {
    return value_at(tracks_[term], transform_.rest_[term], time);
  };
  const DVec3 scale = scale_at(tracks_[scaling], transform_.rest_[scaling], time);
  glm::dquat turn =
      rotation_at(tracks_[rotation], transform_.rest_[rotation], transform_.order_, time);
  if (transform_.has_rotation_space_) {
    turn =
        from_euler(value(pre_rotation)) * turn * glm::conjugate(from_euler(value(post_rotation)));
  }
  const DVec3 pivot = value(rotation_pivot);
  const DVec3 place = value(translation) + value(rotation_offset) + pivot +
                      turn * (value(scaling_offset) + value(scaling_pivot) * (1.0 - scale) - pivot);

  // The parent's whole scale is its own, times what it takes from above.
  DVec3 parents(1);
  DVec3 from_above(1);
  const ModelTransform* below = &transform_;
  for (std::size_t i = 0; i < scales_above_.size(); ++i, below = below->parent_) {
    if (i > 0 && below->inherit_ == Inherit::without_parents_scale) continue;
    (i == 0 ? parents : from_above) *=
        scale_at(scales_above_[i], below->parent_->rest_[scaling], time);
  }
  parents *= from_above;
  const DVec3 taken = transform_.inherit_ == Inherit::along_own_axes ? parents : from_above;
  if (!transform_.needs_outer_node_) {
    return {.own = {place, Quat(turn), scale * taken * reciprocal(parents)}};
  }
  return {{.translation = place, .scale = reciprocal(parents)},
          {DVec3(0), Quat(turn), scale * taken}};
}

void ModelTransform::Sampler::add_times(std::vector<double>& times) const {
  for (const std::span<const Track> tracks : tracks_) take_->add_times(tracks, times);
  for (const std::span<const Track> tracks : scales_above_) take_->add_times(tracks, times);
}

bool ModelTransform::Sampler::has_tracks() const {
  const auto is_there = [](std::span<const Track> tracks) { return !tracks.empty(); };
  return std::ranges::any_of(tracks_, is_there) || std::ranges::any_of(scales_above_, is_there);
}

}  // namespace spinney::fbx
