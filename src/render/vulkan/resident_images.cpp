// The part of `ResourceCache` that turns cooked pictures into the device's formats.

#include <glm/gtc/packing.hpp>

#include "assets/baked/tables.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "render/vulkan/resource_cache.hpp"

namespace spinney::vulkan {
namespace {

/// `first` counts texels of four bytes.
VkBufferImageCopy piece_of(std::size_t first, Size size, std::size_t level = 0) {
  return {4 * first,
          0,
          0,
          {VK_IMAGE_ASPECT_COLOR_BIT, static_cast<std::uint32_t>(level), 0, 1},
          {},
          {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1}};
}

/// All of its levels, row by row, with eight bits a channel.
std::vector<Pixel> pixels_of(const CookedTexture& texture, std::vector<VkBufferImageCopy>& pieces) {
  std::array<std::uint8_t, CookedTexture::channel_mask + 1> level_of{};
  for (std::size_t stored = 0; stored < level_of.size(); ++stored) {
    const float value = std::min(static_cast<float>(stored) / CookedTexture::channel_one, 1.0f);
    level_of[stored] = texture.space == ColorSpace::srgb
                           ? srgb_level(value * value)
                           : static_cast<std::uint8_t>(std::lround(255 * value));
  }
  std::vector<Pixel> pixels;
  pixels.reserve(texture.texels.size());
  for (const MipLevel& level : texture.levels) {
    const Size size = {level.width, level.height};
    const std::size_t first = pixels.size();
    pieces.push_back(piece_of(first, size, pieces.size()));
    pixels.resize(first + size.area());
    parallel_for_in_chunks(static_cast<std::size_t>(size.height), 64, [&](std::size_t row) {
      const auto y = static_cast<int>(row);
      for (int x = 0; x < size.width; ++x) {
        const std::size_t index = level.index(x, y);
        const auto channel = [&](int which) {
          return level_of[texture.texels[index] >> (which * CookedTexture::channel_bits) &
                          CookedTexture::channel_mask];
        };
        pixels[first + size.index(x, y)] = {
            channel(0), channel(1), channel(2),
            texture.alphas.empty() ? std::uint8_t{255} : texture.alphas[index]};
      }
    });
  }
  return pixels;
}

}  // namespace

std::shared_ptr<const DeviceImage> ResourceCache::upload(const ImageShape& shape, Bytes texels,
                                                         std::vector<VkBufferImageCopy> pieces) {
  std::shared_ptr<const DeviceImage> made = memory_.make_image(shape);
  const auto change_layout = [&](VkImageLayout from, VkImageLayout to, VkAccessFlags before,
                                 VkAccessFlags after) {
    const VkImageMemoryBarrier change = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                         nullptr,
                                         before,
                                         after,
                                         from,
                                         to,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         VK_QUEUE_FAMILY_IGNORED,
                                         made->image.get(),
                                         {VK_IMAGE_ASPECT_COLOR_BIT, 0, shape.levels, 0, 1}};
    const bool is_first = from == VK_IMAGE_LAYOUT_UNDEFINED;
    device_.vkCmdPipelineBarrier(
        slot_->uploads(), VK_PIPELINE_STAGE_TRANSFER_BIT,
        is_first ? VK_PIPELINE_STAGE_TRANSFER_BIT : VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0,
        nullptr, 0, nullptr, 1, &change);
  };
  const Slice staged = slot_->write(texels);
  for (VkBufferImageCopy& piece : pieces) piece.bufferOffset += staged.offset;
  change_layout(VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 0,
                VK_ACCESS_TRANSFER_WRITE_BIT);
  device_.vkCmdCopyBufferToImage(slot_->uploads(), staged.buffer, made->image.get(),
                                 VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, count_of(pieces),
                                 pieces.data());
  change_layout(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_SHADER_READ_BIT);
  uploaded_bytes_ += texels.size();
  return made;
}

VkImageView ResourceCache::of(const CookedTexture* texture) {
  const auto make = [&]() -> Thing {
    if (texture == nullptr) {
      return upload({VK_FORMAT_R8G8B8A8_UNORM, {1, 1}}, as_bytes("\xff\xff\xff\xff"),
                    {piece_of(0, {1, 1})});
    }
    std::vector<VkBufferImageCopy> pieces;
    const std::vector<Pixel> pixels = pixels_of(*texture, pieces);
    return upload({.format = texture->space == ColorSpace::srgb ? VK_FORMAT_R8G8B8A8_SRGB
                                                                : VK_FORMAT_R8G8B8A8_UNORM,
                   .size = {texture->levels[0].width, texture->levels[0].height},
                   .levels = count_of(pieces)},
                  std::as_bytes(std::span(pixels)), pieces);
  };
  return find<DeviceImage>({texture, Kind::texture}, texture != nullptr ? texture->version : 0,
                           make)
      .view.get();
}

const ResidentEnvironment& ResourceCache::of(const CookedEnvironment& environment) {
  constexpr VkFormat format = VK_FORMAT_E5B9G9R9_UFLOAT_PACK32;
  return find<ResidentEnvironment>({&environment, Kind::environment}, environment.version, [&] {
    const auto made = std::make_shared<ResidentEnvironment>();
    const Size whole = environment.panorama_size;
    made->panorama = upload({format, whole}, std::as_bytes(environment.texels.first(whole.area())),
                            {piece_of(0, whole)});
    // The levels stand in a row. All have a rim that is copied from within, since filtering may
    // give the next texel a hair of weight.
    Raster<std::uint32_t> atlas;
    for (const EnvironmentLevel& level : environment.levels) {
      atlas.size = {atlas.size.width + level.side + 2, std::max(atlas.size.height, level.side + 2)};
    }
    atlas.pixels.resize(atlas.size.area());
    int left = 0;
    for (std::size_t i = 0; i < made->levels.size(); ++i) {
      const auto [first, side] = environment.levels[i];
      for (int texel = 0; texel < (side + 2) * (side + 2); ++texel) {
        const glm::ivec2 at(texel % (side + 2), texel / (side + 2));
        const glm::ivec2 from = glm::clamp(at - 1, 0, side - 1);
        atlas.at(left + at.x, at.y) =
            environment
                .texels[static_cast<std::size_t>(first) + Size{side, side}.index(from.x, from.y)];
      }
      const Vec2 size(atlas.size.width, atlas.size.height);
      made->levels[i] = {(Vec2(left, 0) + 1.5f) / size, Vec2(side - 1, side - 1) / size};
      left += side + 2;
    }
    made->atlas = upload({format, atlas.size}, std::as_bytes(std::span(atlas.pixels)),
                         {piece_of(0, atlas.size)});
    return made;
  });
}

VkImageView ResourceCache::reflectance_table() {
  const auto make = [&] {
    std::vector<std::uint64_t> texels(baked::reflectance_table().size());
    for (std::size_t i = 0; i < texels.size(); ++i) {
      texels[i] = glm::packHalf4x16({glm::unpackUnorm2x16(baked::reflectance_table()[i]),
                                     glm::unpackUnorm2x16(baked::sheen_table()[i])});
    }
    const Size size = {reflectance_side, reflectance_side};
    return upload({VK_FORMAT_R16G16B16A16_SFLOAT, size}, std::as_bytes(std::span(texels)),
                  {piece_of(0, size)});
  };
  return find<DeviceImage>({nullptr, Kind::table}, 0, make).view.get();
}

}  // namespace spinney::vulkan
