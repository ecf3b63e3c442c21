#include "render/vulkan/list_recorder.hpp"

#include <cmath>

#include "render/vulkan/set_writer.hpp"

namespace spinney::vulkan {
namespace {

constexpr Sampler unfiltered = {Wrap::clamp, Wrap::clamp, Filter::nearest, Filter::nearest,
                                MipFilter::none};
constexpr Sampler bilinear = {
    .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .mips = MipFilter::none};
constexpr Sampler round_the_horizon = {.wrap_v = Wrap::clamp, .mips = MipFilter::none};

bool is_shadow(const Pass& pass) { return pass.target.kind == Target::Kind::shadow_map; }

VkExtent2D extent_of(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

Size halved(Size size) { return {(size.width + 1) / 2, (size.height + 1) / 2}; }

/// On shelves, tallest first. Returns the size of the whole.
Size pack_shadow_maps(std::span<const Pass> passes, int widest, std::vector<glm::ivec2>& corners) {
  std::vector<std::pair<int, std::size_t>> by_height;
  double area = 0;
  Size whole;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    if (!is_shadow(passes[i])) continue;
    by_height.emplace_back(-passes[i].target.size.height, i);
    area += static_cast<double>(passes[i].target.size.area());
    whole.width = std::max(whole.width, passes[i].target.size.width);
  }
  whole.width = std::max(whole.width, std::min(static_cast<int>(1.5 * std::sqrt(area)), widest));
  std::ranges::sort(by_height);
  glm::ivec2 next(0);
  for (const auto& [order, index] : by_height) {
    const Size size = passes[index].target.size;
    if (next.x + size.width > whole.width) next = {0, whole.height};
    corners[index] = next;
    next.x += size.width;
    whole.height = std::max(whole.height, next.y + size.height);
  }
  return whole;
}

std::shared_ptr<const Attachments> make_attachments(Context& context,
                                                    AttachmentLayout target_layout, Size size) {
  const auto made = std::make_shared<Attachments>(Attachments{size});
  std::vector<VkImageView> views;
  for (const ImageShape& shape : attachments_of(target_layout, size)) {
    views.push_back(made->images.emplace_back(context.memory.make_image(shape))->view.get());
  }
  const auto [width, height] = extent_of(size);
  made->framebuffer = context.device.make(
      context.device.vkCreateFramebuffer, context.device.vkDestroyFramebuffer,
      VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0,
                              context.layouts.render_pass(target_layout), count_of(views),
                              views.data(), width, height, 1});
  return made;
}

}  // namespace

std::size_t ListRecorder::record() {
  record_shadow_maps();
  for (const Pass& pass : list_.passes) {
    if (pass.target.is_shaded()) record_shaded(pass);
    if (pass.target.kind == Target::Kind::surfaces) record_surfaces(pass);
  }
  return meshes_.draw_count();
}

const Attachments& ListRecorder::begin(AttachmentLayout target_layout, Size size,
                                       float clear_depth) {
  std::shared_ptr<const Attachments>& kept =
      context_.attachments[static_cast<std::size_t>(target_layout)];
  const Size old = kept ? kept->size : Size();
  if (size.width > old.width || size.height > old.height) {
    // They grow to hold both, since views of a frame and shadow maps keep changing their shapes.
    const Size both = {std::max(size.width, old.width), std::max(size.height, old.height)};
    kept.reset();
    kept = make_attachments(context_, target_layout,
                            both.area() <= 2 * std::max(size.area(), old.area()) ? both : size);
  }
  slot_.keep(kept);
  std::vector<VkClearValue> clears(kept->images.size());
  clears.back().depthStencil = {clear_depth, 0};
  const VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      nullptr,
                                      context_.layouts.render_pass(target_layout),
                                      kept->framebuffer.get(),
                                      {{}, extent_of(size)},
                                      count_of(clears),
                                      clears.data()};
  device_.vkCmdBeginRenderPass(slot_.commands(), &info, VK_SUBPASS_CONTENTS_INLINE);
  return *kept;
}

VkDescriptorSet ListRecorder::bind(const Pass& pass, glm::ivec2 corner) {
  ResourceCache& resources = context_.resources;
  Layouts& layouts = context_.layouts;
  PassData data = data_of(pass, corner);
  std::vector<LightData> lights;
  for (const DrawLight& light : pass.lights) lights.push_back(data_of(light, pass.view));
  std::vector<ShadowMapData> maps;
  for (const ShadowMap& map : pass.shadow_maps) {
    maps.push_back(data_of(map, list_.passes[map.pass], corners_[map.pass], pass.view));
  }
  VkImageView none = resources.of(static_cast<const CookedTexture*>(nullptr));
  const ResidentEnvironment* environment =
      pass.look.environment != nullptr ? &resources.of(*pass.look.environment) : nullptr;
  if (environment != nullptr) std::ranges::copy(environment->levels, data.environment_levels);

  VkDescriptorSet set = SetWriter(device_, slot_.make_set(layouts.pass_set.get()))
                            .add(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, slot_.write_one(data))
                            .add(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, slot_.write_all(lights))
                            .add(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, slot_.write_all(maps))
                            .add(layouts.sampler(unfiltered), maps.empty() ? none : shadow_atlas_)
                            .add(layouts.sampler(bilinear), resources.reflectance_table())
                            .add(layouts.sampler(bilinear),
                                 environment != nullptr ? environment->atlas->view.get() : none)
                            .add(layouts.sampler(round_the_horizon),
                                 environment != nullptr ? environment->panorama->view.get() : none)
                            .set();
  device_.vkCmdBindDescriptorSets(slot_.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS,
                                  layouts.drawing.get(), 0, 1, &set, 0, nullptr);
  const VkViewport viewport = {
      static_cast<float>(corner.x), static_cast<float>(corner.y), data.size.x, data.size.y, 0, 1};
  const VkRect2D scissor = {{corner.x, corner.y}, extent_of(pass.target.size)};
  device_.vkCmdSetViewport(slot_.commands(), 0, 1, &viewport);
  device_.vkCmdSetScissor(slot_.commands(), 0, 1, &scissor);
  return set;
}

void ListRecorder::record_shadow_maps() {
  corners_.resize(list_.passes.size());
  const Size whole = pack_shadow_maps(
      list_.passes, static_cast<int>(std::min(device_.limits.maxFramebufferWidth, 16384u)),
      corners_);
  if (whole.area() == 0) return;
  shadow_atlas_ = begin(AttachmentLayout::shadow_atlas, whole, 0).images[0]->view.get();
  for (std::size_t i = 0; i < list_.passes.size(); ++i) {
    if (!is_shadow(list_.passes[i])) continue;
    bind(list_.passes[i], corners_[i]);
    meshes_.record(list_.passes[i], AttachmentLayout::shadow_atlas, {});
  }
  device_.vkCmdEndRenderPass(slot_.commands());
}

void ListRecorder::draw_whole_view(AttachmentLayout target_layout, Shader fragment, int count) {
  device_.vkCmdBindPipeline(
      slot_.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS,
      context_.pipelines.graphics({.target_layout = target_layout, .fragment = fragment}));
  device_.vkCmdDraw(slot_.commands(), 3, static_cast<std::uint32_t>(count), 0, 0);
}

StepData ListRecorder::step_for(const Target& target) {
  const KeptSamples& kept = target.kept;
  StepData step{};
  step.size = {target.size.width, target.size.height};
  step.row_length = static_cast<std::uint32_t>(target.row_length);
  step.plane_length = static_cast<std::uint32_t>(kept.plane_length);
  step.loads_color = kept.loads_color ? 1 : 0;
  step.stores = kept.stores ? 1 : 0;
  if (target.kind == Target::Kind::radiance) {
    std::size_t texels = 1;
    for (Size level = target.size; level.area() > 1; level = halved(level)) texels += level.area();
    step.radiances = slot_.scratch(Place::device, texels * sizeof(Vec4)).address;
    step.writes_radiance = 1;
    return step;
  }
  if (!kept.colors.empty()) {
    const VkDeviceAddress start = context_.resources.of(kept, target.samples).address;
    step.kept_colors = start + kept.first * sizeof(Vec4);
    step.kept_distances =
        start + kept.plane_length * static_cast<std::size_t>(target.samples) * sizeof(Vec4) +
        kept.first * sizeof(float);
  }
  if (target.color.empty()) return step;
  const Slice pixels = slot_.scratch(Place::download, target.size.area() * sizeof(Pixel));
  step.pixels = pixels.address;
  slot_.when_done([pixels, target] {
    const std::size_t row = static_cast<std::size_t>(target.size.width) * sizeof(Pixel);
    for (int y = 0; y < target.size.height; ++y) {
      std::memcpy(static_cast<void*>(&target.color[target.index(0, y)]),
                  pixels.bytes + static_cast<std::size_t>(y) * row, row);
    }
  });
  return step;
}

// The attachments hold exposed radiance, so that it fits half floats.
StepData ListRecorder::step_for_radiance(const Pass& pass) {
  const std::span<Vec4> radiance = pass.target.radiance;
  const Slice exposed = slot_.scratch(Place::download, radiance.size_bytes());
  slot_.when_done([exposed, radiance, scale = Vec4(Vec3(pass.look.white()), 1)] {
    for (std::size_t i = 0; i < radiance.size(); ++i) {
      radiance[i] = read_unaligned<Vec4>(exposed.bytes + i * sizeof(Vec4)) * scale;
    }
  });
  StepData step{};
  step.size = {pass.target.size.width, pass.target.size.height};
  step.radiances = exposed.address;
  step.writes_radiance = 1;
  return step;
}

void ListRecorder::run(Shader shader, const StepData& step, Size size) {
  constexpr std::uint32_t group_side = 8;
  const auto [width, height] = extent_of(size);
  device_.vkCmdBindPipeline(slot_.commands(), VK_PIPELINE_BIND_POINT_COMPUTE,
                            context_.pipelines.compute(shader));
  device_.vkCmdPushConstants(slot_.commands(), context_.layouts.computing.get(), all_stages, 0,
                             sizeof step, &step);
  device_.vkCmdDispatch(slot_.commands(), (width + group_side - 1) / group_side,
                        (height + group_side - 1) / group_side, 1);
  slot_.barrier(slot_.commands());
}

void ListRecorder::record_shaded(const Pass& pass) {
  const Target& target = pass.target;
  const AttachmentLayout target_layout =
      target.samples == 1 ? AttachmentLayout::one_sample : AttachmentLayout::four_samples;
  StepData step = step_for(target);
  const Attachments& attachments =
      begin(target_layout, target.size, depth_range_of(pass.view).clear);
  VkDescriptorSet pass_set = bind(pass, {});
  if (std::holds_alternative<EnvironmentBackground>(pass.look.background)) {
    draw_whole_view(target_layout, Shader::background, 1);
  }
  if (target.kept.loads_depth) {
    device_.vkCmdPushConstants(slot_.commands(), context_.layouts.drawing.get(), all_stages, 0,
                               sizeof step, &step);
    draw_whole_view(target_layout, Shader::load_depth, target.samples);
  }
  meshes_.record(pass, target_layout,
                 radiances_.empty() ? std::array<VkDeviceAddress, 2>()
                                    : std::array{radiances_.front(), radiances_.back()});
  device_.vkCmdEndRenderPass(slot_.commands());

  SetWriter images(device_, slot_.make_set(context_.layouts.attachment_set.get()));
  for (const std::shared_ptr<const DeviceImage>& image : attachments.images) {
    images.add(context_.layouts.sampler(unfiltered), image->view.get());
  }
  const std::array sets = {pass_set, images.set()};
  device_.vkCmdBindDescriptorSets(slot_.commands(), VK_PIPELINE_BIND_POINT_COMPUTE,
                                  context_.layouts.computing.get(), 0, count_of(sets), sets.data(),
                                  0, nullptr);
  const Shader resolve = target.samples == 1 ? Shader::resolve : Shader::resolve_samples;
  if (!target.radiance.empty()) run(resolve, step_for_radiance(pass), target.size);
  if (!target.color.empty() || target.kind == Target::Kind::radiance) {
    run(resolve, step, target.size);
  }
  if (target.kind != Target::Kind::radiance) return;
  radiances_.push_back(step.radiances);
  for (Size level = target.size; level.area() > 1; level = halved(level)) {
    step.size = {level.width, level.height};
    run(Shader::blur, step, halved(level));
    step.radiances += level.area() * sizeof(Vec4);
  }
}

void ListRecorder::record_surfaces(const Pass& pass) {
  const Target& target = pass.target;
  const Attachments& attachments =
      begin(AttachmentLayout::surfaces, target.size, depth_range_of(pass.view).clear);
  bind(pass, {});
  meshes_.record(pass, AttachmentLayout::surfaces, {});
  device_.vkCmdEndRenderPass(slot_.commands());

  const auto download = [&](std::size_t attachment, std::size_t texel_size) {
    const Slice slice = slot_.scratch(Place::download, target.size.area() * texel_size);
    const auto [width, height] = extent_of(target.size);
    const VkBufferImageCopy whole = {
        slice.offset, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {width, height, 1}};
    device_.vkCmdCopyImageToBuffer(slot_.commands(), attachments.images[attachment]->image.get(),
                                   VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, slice.buffer, 1, &whole);
    return slice.bytes;
  };
  const std::byte* shapes = download(0, sizeof(Vec4));
  const std::byte* ids = download(1, sizeof(std::uint32_t));
  slot_.when_done([shapes, ids, target] {
    for (int y = 0; y < target.size.height; ++y) {
      for (int x = 0; x < target.size.width; ++x) {
        const std::size_t from = target.size.index(x, y);
        const auto shape = read_unaligned<Vec4>(shapes + from * sizeof(Vec4));
        const auto id = read_unaligned<std::uint32_t>(ids + from * sizeof(std::uint32_t));
        const Target::SurfaceViews& views = target.surfaces;
        if (!views.normals.empty()) views.normals[target.index(x, y)] = shape;
        if (!views.depth.empty()) views.depth[target.index(x, y)] = shape.w;
        if (!views.ids.empty()) views.ids[target.index(x, y)] = id;
      }
    }
  });
}

}  // namespace spinney::vulkan
