#include <algorithm>

#include "formats/assimp/reader.hpp"

namespace spinney::assimp {
namespace {

void append_value(const aiVectorKey& key, std::size_t /*width*/, std::vector<float>& values) {
  values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
}

void append_value(const aiQuatKey& key, std::size_t /*width*/, std::vector<float>& values) {
  values.insert(values.end(), {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w});
}

void append_value(const aiMeshMorphKey& key, std::size_t width, std::vector<float>& values) {
  values.resize(values.size() + width);
  const std::span weights = std::span(values).last(width);
  for (std::size_t i = 0; i < key.mNumValuesAndWeights; ++i) {
    if (key.mValues[i] < width) weights[key.mValues[i]] = static_cast<float>(key.mWeights[i]);
  }
}

Clip read_clip(const aiAnimation& animation, const NodeNames& names, const ModelData& model) {
  constexpr double usual_rate = 25;
  const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : usual_rate;
  Clip clip{text_of(animation.mName)};
  const auto add = [&](std::size_t node, Property property, auto given) {
    if (given.empty()) return;
    Keyframes keys;
    for (const auto& key : given) {
      keys.times.push_back(static_cast<float>(key.mTime / rate));
      append_value(key, model.nodes[node].morph_weights.size(), keys.values);
    }
    clip.length = std::max(clip.length, seconds(keys.times.back()));
    clip.channels.push_back({node, property, std::make_shared<Keyframes>(std::move(keys))});
  };

  for (const aiNodeAnim* channel : list_of(animation.mChannels, animation.mNumChannels)) {
    const auto found = names.nodes.find(text_of(channel->mNodeName));
    if (found == names.nodes.end()) continue;
    const std::size_t node = found->second;
    add(node, Property::translation, list_of(channel->mPositionKeys, channel->mNumPositionKeys));
    add(node, Property::rotation, list_of(channel->mRotationKeys, channel->mNumRotationKeys));
    add(node, Property::scale, list_of(channel->mScalingKeys, channel->mNumScalingKeys));
  }
  for (const aiMeshMorphAnim* channel :
       list_of(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    const auto [first, end] = names.morphed.equal_range(text_of(channel->mName));
    for (auto entry = first; entry != end; ++entry) {
      add(entry->second, Property::morph_weights, list_of(channel->mKeys, channel->mNumKeys));
    }
  }
  return clip;
}

}  // namespace

void read_clips(const aiScene& scene, const NodeNames& names, ModelData& model) {
  for (const aiAnimation* animation : list_of(scene.mAnimations, scene.mNumAnimations)) {
    model.clips.push_back(read_clip(*animation, names, model));
  }
}

}  // namespace spinney::assimp
