#include "formats/fbx/textures.hpp"

#include "core/fail.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::fbx {

/// Where several videos are of one file, only one holds its content.
TexturePictures::TexturePictures(const Objects& objects, const UriReader& uris)
    : document_(objects.document), uris_(uris) {
  constexpr std::size_t smallest_picture = 16;
  for (const Object& video : objects.all()) {
    const Record& content = video.record["Content"];
    if (video.kind() != "Video" ||
        without_blanks_around(content.values).size() < smallest_picture) {
      continue;
    }
    std::string name = file_name_of(video);
    const auto same = contents_.find(name);
    if (name.empty() || (same != contents_.end() && same->second->values != content.values)) {
      name = fmt::format("{} ({})", name.empty() ? video.name : name, contents_.size());
    }
    contents_.emplace(name, &content);
    names_of_videos_.emplace(&video, name);
  }
}

std::string TexturePictures::file_name_of(const Object& object) const {
  for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
    const std::string_view name = document_.value_of(object.record[key]).text;
    if (!name.empty()) return repair_utf8(name);
  }
  return {};
}

std::string TexturePictures::picture_of(const Object& texture) const {
  const std::vector<const Object*> videos = texture.sources_of("Video");
  std::string name = file_name_of(texture);
  if (videos.empty()) return name;
  if (const auto held = names_of_videos_.find(videos[0]); held != names_of_videos_.end()) {
    return held->second;
  }
  const std::string videos_name = file_name_of(*videos[0]);
  return name.empty() || contents_.contains(videos_name) ? videos_name : name;
}

std::string TexturePictures::lay_out(const Object& texture, std::string_view second_uv_set,
                                     TextureMap& map) const {
  constexpr std::size_t longest_search = 64;
  std::vector<const Object*> queue = {&texture};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    std::string name = picture_of(*queue[i]);
    if (name.empty()) {
      for (const auto& [source, property] : queue[i]->sources) {
        if (queue.size() == longest_search) break;
        if (source->kind().ends_with("Texture")) queue.push_back(source);
      }
      continue;
    }
    const Properties& own = queue[i]->properties;
    const auto wrap = [&](const char* key) {
      return own.number(key) == 1 ? Wrap::clamp : Wrap::repeat;
    };
    map.sampler = {wrap("WrapModeU"), wrap("WrapModeV")};
    const Properties::Property* set = own.find("UVSet");
    map.uv_set = set != nullptr && !set->text.empty() && set->text == second_uv_set ? 1 : 0;
    set_uv_transform(map, Vec2(own.vector("Scaling", DVec3(1))), Vec2(own.vector("Translation")),
                     degrees(own.vector("Rotation").z));
    return name;
  }
  return {};
}

Image TexturePictures::read(const std::string& name, std::string& remark) const {
  const auto held = contents_.find(name);
  if (held == contents_.end()) return decode_named_picture(uris_.read(name, remark).bytes, name);
  return decode_named_picture(as_bytes(document_.content_of(*held->second)), name);
}

}  // namespace spinney::fbx
