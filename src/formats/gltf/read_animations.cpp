// Skins and clips.

#include <algorithm>
#include <array>
#include <map>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "formats/common/budget.hpp"
#include "formats/gltf/accessor.hpp"
#include "formats/gltf/pointer.hpp"
#include "formats/gltf/reader.hpp"

namespace spinney::gltf {
namespace {

std::vector<Affine> read_inverse_binds(const File& file, const Json& reference,
                                       std::size_t joints) {
  const Accessor accessor(file, reference, 16, 16);
  if (accessor.count() < joints) {
    reference.fail("there are {} for {} joints", accessor.count(), joints);
  }
  const std::vector<float> numbers = accessor.numbers();
  std::vector<Affine> matrices(joints);
  for (std::size_t i = 0; i < joints; ++i) {
    matrices[i] =
        Affine(read_unaligned<glm::mat4>(std::as_bytes(std::span(numbers).subspan(16 * i)).data()));
    if (!is_finite(matrices[i])) reference.fail("matrix {} is not finite", i);
  }
  return matrices;
}

Interpolation read_interpolation(const Json& json) {
  const std::string_view name = json.text_or("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "CUBICSPLINE") return Interpolation::cubic_spline;
  if (name != "LINEAR") json.fail("\"{}\" is not LINEAR, STEP or CUBICSPLINE", name);
  return Interpolation::linear;
}

std::vector<float> read_times(const File& file, const Json& input) {
  std::vector<float> times = Accessor(file, input, 1, 1).numbers();
  if (!are_finite(times)) input.fail("a key time is not finite");
  if (const auto back = std::ranges::is_sorted_until(times); back != times.end()) {
    input.fail("key times go backwards: key {} is at {} s, after one at {} s", back - times.begin(),
               *back, *std::prev(back));
  }
  return times;
}

/// A value is `elements` of the accessor's, of `components` numbers each.
Keyframes read_keys(const File& file, const Json& sampler, std::size_t elements,
                    std::size_t components) {
  Keyframes keys{read_interpolation(sampler["interpolation"]),
                 read_times(file, sampler.required("input"))};
  const Accessor output(file, sampler.required("output"), components, components);
  const std::size_t expected =
      keys.times.size() * elements * (keys.interpolation == Interpolation::cubic_spline ? 3 : 1);
  if (output.count() != expected) {
    sampler.fail("its output's count is {}, but its {} key times need {}", output.count(),
                 keys.times.size(), expected);
  }
  keys.values = output.numbers();
  if (!are_finite(keys.values)) sampler["output"].fail("a value is not finite");
  return keys;
}

std::optional<Property> property_named(std::string_view path) {
  constexpr std::array<std::string_view, 4> paths = {"translation", "rotation", "scale", "weights"};
  const auto* found = std::ranges::find(paths, path);
  return found != paths.end() ? std::optional(static_cast<Property>(found - paths.begin()))
                              : std::nullopt;
}

class ClipReader {
 public:
  ClipReader(const File& file, const Json& animation, const NodeNumbers& numbers,
             const ModelData& model, Warnings& warnings)
      : file_(file), animation_(animation), numbers_(numbers), model_(model), warnings_(warnings) {}

  Clip read() {
    clip_.name = animation_.name();
    for (const Json& sampler : animation_["samplers"].items()) {
      const std::vector<float> times = read_times(file_, sampler.required("input"));
      if (!times.empty()) clip_.length = std::max(clip_.length, seconds(times.back()));
    }
    for (const Json& channel : animation_["channels"].items()) {
      const std::size_t sampler =
          channel.required("sampler").index_into(animation_["samplers"], "samplers");
      const Json& target = channel.required("target");
      const std::string_view path = target.required("path").text();
      const ModelData::OptionalIndex node = file_.optional_index(target["node"], "nodes");
      const Json& extension = target.extension("KHR_animation_pointer");
      // Any other target belongs to another extension, which has had its warning.
      if (path == "pointer" && extension) {
        add_pointer(extension.required("pointer"), sampler);
      } else if (const std::optional<Property> property = property_named(path); property && node) {
        add_channel(numbers_[*node], *property, sampler);
      }
    }
    return std::move(clip_);
  }

 private:
  enum class Values : std::uint8_t { numbers, flags };

  std::shared_ptr<const Keyframes> keys_of(std::size_t sampler, std::size_t elements,
                                           std::size_t components,
                                           Values values = Values::numbers) {
    std::shared_ptr<const Keyframes>& shared = shared_[{sampler, elements, components, values}];
    if (shared) return shared;
    const Json& json = animation_["samplers"].items()[sampler];
    Keyframes keys = read_keys(file_, json, elements, components);
    if (values == Values::flags) {
      if (keys.interpolation == Interpolation::cubic_spline) {
        json.fail("it animates a node's visibility, so it cannot be a CUBICSPLINE");
      }
      keys.interpolation = Interpolation::step;
      for (float& value : keys.values) value = value != 0 ? 1 : 0;
    }
    return shared = std::make_shared<Keyframes>(std::move(keys));
  }

  /// A node that is not in the scene has no number.
  void add_channel(ModelData::OptionalIndex node, Property property, std::size_t sampler) {
    if (!node) return;
    const bool is_weights = property == Property::morph_weights;
    const std::size_t elements = is_weights ? model_.nodes[*node].morph_weights.size() : 1;
    const std::size_t components = is_weights ? 1 : (property == Property::rotation ? 4 : 3);
    if (elements == 0) return;
    const std::shared_ptr<const Keyframes> keys = keys_of(sampler, elements, components);
    if (!keys->times.empty()) clip_.channels.push_back({*node, property, keys});
  }

  void add_pointer(const Json& pointer, std::size_t sampler) {
    const auto ignore = [&] {
      warnings_.push_back(pointer.message(
          "\"{}\" is not supported, or is not in the file, so it is not animated", pointer.text()));
    };
    std::optional<PointerChannel> parsed = parse_pointer(pointer.text());
    if (!parsed) return ignore();
    PointerChannel& channel = *parsed;
    if (channel.target == PointerTarget::node) {
      if (channel.index >= numbers_.size()) return ignore();
      const ModelData::OptionalIndex node = numbers_[channel.index];
      if (!node) return;
      if (const std::optional<Property> property = property_named(channel.path)) {
        return add_channel(node, *property, sampler);
      }
      channel.index = *node;
    }
    const std::optional<std::size_t> width = width_of(channel, model_);
    if (!width) return ignore();
    channel.keys = keys_of(sampler, 1, *width,
                           channel.path == visibility_path ? Values::flags : Values::numbers);
    if (!channel.keys->times.empty()) clip_.pointers.push_back(std::move(channel));
  }

  const File& file_;
  const Json& animation_;
  const NodeNumbers& numbers_;
  const ModelData& model_;
  Warnings& warnings_;
  Clip clip_;
  std::map<std::tuple<std::size_t, std::size_t, std::size_t, Values>,
           std::shared_ptr<const Keyframes>>
      shared_;
};

}  // namespace

void read_skins(const File& file, const NodeNumbers& numbers, ModelData& model) {
  const std::span skins = file.root()["skins"].items();
  model.skins.resize(skins.size());
  for (const ModelData::Node& node : model.nodes) {
    if (!node.skin || !model.skins[*node.skin].joints.empty()) continue;
    const Json& json = skins[*node.skin];
    ModelData::Skin& skin = model.skins[*node.skin];
    for (const Json& joint : json["joints"].items()) {
      skin.joints.push_back(numbers[file.index(joint, "nodes")].value_or(0));
    }
    if (file.optional_index(json["inverseBindMatrices"], "accessors")) {
      skin.inverse_binds =
          read_inverse_binds(file, json["inverseBindMatrices"], skin.joints.size());
    }
  }
}

void read_clips(const File& file, const NodeNumbers& numbers, ModelData& model) {
  const std::span animations = file.root()["animations"].items();
  Budget budget(file.limits());
  for (const Json& animation : animations) {
    for (const Json& sampler : animation["samplers"].items()) {
      const auto count_of = [&](std::string_view key) {
        return file.follow(sampler.required(key), "accessors")["count"].count_or(0);
      };
      const std::size_t keys = count_of("input");
      const double values = 4 * static_cast<double>(sampler["output"] ? count_of("output") : 0);
      sampler.with_place([&] { budget.spend_keys(keys, values); });
    }
  }
  model.clips.resize(animations.size());
  std::vector<Warnings> warnings(animations.size());
  parallel_for(animations.size(), [&](std::size_t i) {
    model.clips[i] = ClipReader(file, animations[i], numbers, model, warnings[i]).read();
  });
  for (const Warnings& own : warnings) {
    model.warnings.insert(model.warnings.end(), own.begin(), own.end());
  }
}

}  // namespace spinney::gltf
