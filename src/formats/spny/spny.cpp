// The fields of a .spny file, in their order. docs/file-formats.md lists the same. Files of a
// released version must open for ever: a new field takes a new version.

#include "formats/spny/spny.hpp"

#include <map>

#include "assets/checks.hpp"
#include "assets/cooked_texture.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/common/json.hpp"
#include "formats/spny/archive.hpp"
#include "geometry/stored_geometry.hpp"

namespace spinney::spny {
namespace {

enum SectionNumber : std::uint8_t { origin_section, description_section };

static_assert(sizeof(Influences) == 24 && sizeof(GeometryGroup) == 12 && sizeof(Affine) == 48 &&
                  sizeof(LocalBounds) == 32 && sizeof(Color) == 12 && sizeof(Length) == 8,
              "These are stored as they lie in memory.");

/// A model whose cooked assets are bare views.
struct Description {
  std::vector<StoredGeometry> geometries;
  std::vector<StoredTexture> textures;
  ModelData model;
};

class Fields {
 public:
  explicit Fields(Archive& archive) : archive_(archive) {}

  template <class... Field>
  void operator()(Field&... fields) {
    (transfer(fields), ...);
  }

 private:
  template <class Plain>
    requires std::is_arithmetic_v<Plain> || std::is_same_v<Plain, Length>
  void transfer(Plain& field) {
    archive_.plain(field);
  }
  void transfer(bool& flag) { archive_.choice(flag, true); }
  void transfer(std::string& text) { archive_.plain_list(text); }

  template <class Element>
  void transfer(std::vector<Element>& list) {
    archive_.list(list, [this](Element& element) { this->transfer(element); });
  }

  template <class Value>
  void transfer(std::optional<Value>& field) {
    bool is_present = field.has_value();
    transfer(is_present);
    if (is_present) transfer(field ? *field : field.emplace(Value()));
  }

  void transfer(UriOutcome& outcome) {
    (*this)(outcome.uri, outcome.digest);
    archive_.choice(outcome.use, SideFileUse::robot_part);
  }
  void transfer(Origin& origin) { (*this)(origin.source_digest, origin.uris); }

  void transfer(Description& description) {
    ModelData& model = description.model;
    (*this)(description.geometries, description.textures, model.surfaces, model.default_material,
            model.meshes, model.nodes, model.cameras, model.lights, model.skins, model.clips,
            model.batches, model.fog, model.scenes, model.variants, model.is_left_handed,
            model.has_shadow_flags, model.lacks_units, model.warnings);
    if (archive_.has_version(3)) (*this)(model.annotations, model.lacks_up, model.joints);
  }

  void transfer(RobotJoint& joint) {
    Quat& rotation = joint.origin.rotation;
    transfer(joint.name);
    archive_.choice(joint.type, JointType::prismatic);
    archive_.plain(joint.node, joint.origin.translation, rotation.x, rotation.y, rotation.z,
                   rotation.w, joint.axis);
    (*this)(joint.lower, joint.upper, joint.mimic, joint.value);
  }
  void transfer(RobotJoint::Mimic& mimic) { (*this)(mimic.leader, mimic.multiplier, mimic.offset); }

  void transfer(Annotations& annotations) {
    std::vector<std::pair<std::pair<Annotated, std::size_t>, Annotation>> entries(
        annotations.entries.begin(), annotations.entries.end());
    transfer(annotations.copyright);
    archive_.list(entries, [this](auto& entry) {
      archive_.choice(entry.first.first, Annotated::clip);
      (*this)(entry.first.second, entry.second.name);
      transfer_json(entry.second.extras);
    });
    (*this)(annotations.omissions, annotations.uses_node_visibility);
    annotations.entries = {entries.begin(), entries.end()};
  }

  /// It goes into other files as it is.
  void transfer_json(std::string& text) {
    transfer(text);
    if (archive_.is_reading() && !text.empty() && !is_json(text)) fail("some extras are not JSON");
  }

  void transfer(StoredGeometry& geometry) {
    constexpr std::size_t spare = GeometryArrays::readable_after_end;
    GeometryArrays& arrays = geometry.arrays;
    archive_.choice(arrays.topology, Topology::triangles, Topology::points);
    (*this)(arrays.is_indexed, arrays.makes_normals, arrays.drawn_primitives.first,
            arrays.drawn_primitives.end);
    archive_.plain(arrays.box.min, arrays.box.max, arrays.bounds);
    archive_.array(arrays.positions, spare);
    archive_.array(arrays.normals, spare);
    archive_.array(arrays.tangents, spare);
    for (auto& set : arrays.uvs) archive_.array(set, spare);
    archive_.array(arrays.colors, spare);
    for (auto& set : arrays.influences) archive_.array(set);
    archive_.array(arrays.indices);
    archive_.array(arrays.groups);
    archive_.array(arrays.meshlets);
    archive_.array(arrays.meshlet_vertices, spare);
    archive_.array(arrays.meshlet_triangles, spare);
    archive_.array(arrays.source_triangles);
    transfer(geometry.targets);
  }

  void transfer(StoredGeometry::Target& target) {
    transfer(target.name);
    archive_.array(target.arrays.positions);
    archive_.array(target.arrays.normals);
    archive_.array(target.arrays.tangents);
  }

  void transfer(StoredTexture& texture) {
    (*this)(texture.size.width, texture.size.height);
    archive_.choice(texture.space, ColorSpace::linear);
    archive_.array(texture.texels);
    archive_.array(texture.alphas);
  }

  void transfer(ModelData::Surface& surface) {
    transfer(surface.material);
    const std::size_t slots = archive_.has_version(4) ? map_slot_count : iridescence_slot;
    for (std::size_t slot = 0; slot < slots; ++slot) {
      transfer(surface.textures[slot]);
      if (surface.textures[slot]) transfer(surface.material.*map_fields[slot].member);
    }
  }

  void transfer(TextureMap& map) {
    archive_.choice(map.sampler.wrap_u, Wrap::mirror);
    archive_.choice(map.sampler.wrap_v, Wrap::mirror);
    archive_.choice(map.sampler.magnify, Filter::linear);
    archive_.choice(map.sampler.minify, Filter::linear);
    archive_.choice(map.sampler.mips, MipFilter::linear);
    archive_.plain(map.uv_set, map.offset, map.rotation, map.scale);
    if (archive_.has_version(4)) archive_.plain(map.sampler.anisotropy);
  }

  void transfer(Material& material) {
    transfer(material.name);
    archive_.choice(material.shading, Shading::blinn_phong);
    archive_.choice(material.alpha_mode, AlphaMode::blend);
    archive_.choice(material.side, Side::both);
    archive_.plain(material.base_color, material.opacity, material.metallic, material.roughness,
                   material.emissive, material.emissive_strength, material.alpha_cutoff,
                   material.normal_scale, material.occlusion_strength, material.shininess,
                   material.ambient_color);
    archive_.plain(material.ior, material.specular, material.specular_color, material.clearcoat,
                   material.clearcoat_roughness, material.clearcoat_normal_scale,
                   material.sheen_color, material.sheen_roughness, material.transmission,
                   material.thickness, material.attenuation_color);
    (*this)(material.attenuation_distance, material.wireframe, material.line_width,
            material.point_size, material.fog);
    if (!archive_.has_version(4)) return;
    archive_.plain(material.iridescence, material.iridescence_ior,
                   material.iridescence_thickness_min, material.iridescence_thickness_max,
                   material.anisotropy, material.anisotropy_rotation, material.diffuse_transmission,
                   material.diffuse_transmission_color, material.dispersion);
  }

  void transfer(ModelData::Part& part) {
    (*this)(part.geometry, part.surface, part.group_surfaces);
    if (archive_.has_version(3)) transfer_json(part.extras);
  }

  void transfer(ModelData::Node& node) {
    Quat& rotation = node.transform.rotation;
    transfer(node.name);
    archive_.plain(node.transform.translation, rotation.x, rotation.y, rotation.z, rotation.w,
                   node.transform.scale);
    (*this)(node.parent, node.mesh, node.camera, node.light, node.skin);
    archive_.plain_list(node.morph_weights);
    transfer(node.instances);
    ModelData::Flags& flags = node.flags;
    (*this)(flags.layers, flags.render_order, flags.frustum_culled, flags.cast_shadow,
            flags.receive_shadow, node.is_visible, node.batch, node.light_target, node.levels,
            node.updates_levels);
  }

  void transfer(std::optional<Instances>& instances) {
    bool is_present = instances.has_value();
    transfer(is_present);
    if (!is_present) return;
    const Instances given = instances.value_or(Instances(0));
    std::vector matrices(given.matrices().begin(), given.matrices().end());
    std::vector colors(given.colors().begin(), given.colors().end());
    std::vector weights(given.morph_weights().begin(), given.morph_weights().end());
    archive_.plain_list(matrices);
    archive_.plain_list(colors);
    archive_.plain_list(weights);
    if (!archive_.is_reading()) return;
    Instances& made = instances.emplace(std::move(matrices));
    if (!colors.empty()) made.set_colors(0, colors);
    if (!weights.empty()) made.set_morph_weights(0, made.count(), weights);
  }

  void transfer(ModelData::Level& level) { (*this)(level.node, level.distance, level.hysteresis); }

  void transfer(ModelData::Batch& batch) {
    (*this)(batch.surface, batch.ranges, batch.slots, batch.max_instances, batch.max_vertices,
            batch.max_indices, batch.culls_each_instance);
  }

  void transfer(ModelData::Batch::Range& range) {
    (*this)(range.geometry, range.reserved_vertices, range.reserved_indices);
  }

  void transfer(ModelData::Batch::Slot& slot) {
    (*this)(slot.geometry, slot.is_visible);
    archive_.plain(slot.matrix, slot.color);
  }

  void transfer(Fog& fog) {
    archive_.plain(fog.color);
    bool is_exponential = std::holds_alternative<ExponentialFog>(fog.thickness);
    transfer(is_exponential);
    if (archive_.is_reading() && is_exponential) fog.thickness = ExponentialFog();
    std::visit([this](auto& thickness) { archive_.plain(thickness); }, fog.thickness);
  }

  void transfer(std::vector<Affine>& matrices) { archive_.plain_list(matrices); }

  void transfer(NamedCamera& named) {
    Camera& camera = named.camera;
    transfer(named.name);
    auto kind = static_cast<std::uint8_t>(camera.lens.index());
    archive_.choice<std::uint8_t>(kind, 5);
    const auto kinds = std::to_array<decltype(camera.lens)>(
        {Perspective(), Orthographic(), Intrinsics(), RadialTangential(), Fisheye(), Panorama()});
    if (archive_.is_reading()) camera.lens = kinds.at(kind);
    if (!std::holds_alternative<Panorama>(camera.lens)) {
      std::visit([this](auto& lens) { archive_.plain(lens); }, camera.lens);
    }
    (*this)(camera.near_plane, camera.far_plane);
    if (archive_.has_version(3)) transfer(camera.aspect_ratio);
  }

  void transfer(ModelData::NamedLight& named) {
    Light& light = named.light;
    transfer(named.name);
    archive_.choice(light.type,
                    archive_.has_version(4) ? LightType::rectangle : LightType::hemisphere);
    archive_.plain(light.color, light.intensity, light.inner_cone, light.outer_cone,
                   light.ground_color);
    ShadowMaps& maps = light.shadow;
    (*this)(light.range, light.cast_shadow, maps.size, maps.first_cascade, maps.distance, maps.near,
            maps.bias);
    if (!archive_.has_version(3)) return;
    archive_.choice(light.falloff, Falloff::three_js);
    transfer(light.decay);
    if (!archive_.has_version(4)) return;
    archive_.plain(light.radius, light.angular_diameter, light.width, light.height);
  }

  void transfer(ModelData::Skin& skin) { (*this)(skin.joints, skin.inverse_binds); }

  void transfer(Clip& clip) {
    transfer(clip.name);
    archive_.plain(clip.length);
    transfer(clip.channels);
    if (archive_.has_version(4)) transfer(clip.pointers);
  }

  void transfer(Channel& channel) {
    transfer(channel.node);
    archive_.choice(channel.property, Property::morph_weights);
    transfer(channel.keys);
  }

  void transfer(PointerChannel& channel) {
    archive_.choice(channel.target, PointerTarget::camera);
    (*this)(channel.index, channel.path, channel.keys);
  }

  /// Channels share keys, which are numbered as they first come and follow only then.
  void transfer(std::shared_ptr<const Keyframes>& shared) {
    std::size_t number = 0;
    if (!archive_.is_reading()) {
      number = key_numbers_.emplace(shared.get(), keys_.size()).first->second;
    }
    transfer(number);
    if (number > keys_.size()) fail("a channel names keys that have not come");
    if (number == keys_.size()) {
      Keyframes keys = shared ? *shared : Keyframes();
      archive_.choice(keys.interpolation, Interpolation::cubic_spline);
      archive_.plain_list(keys.times);
      archive_.plain_list(keys.values);
      keys_.push_back(std::make_shared<Keyframes>(std::move(keys)));
    }
    if (archive_.is_reading()) shared = keys_[number];
  }

  Archive& archive_;
  std::vector<std::shared_ptr<const Keyframes>> keys_;
  std::map<const Keyframes*, std::size_t> key_numbers_;
};

template <class Record>
Record read_record(const Container& container, std::size_t section) {
  Archive archive(container, section);
  Record record;
  with_place(fmt::format("the file is damaged: section {}", section), [&] {
    Fields{archive}(record);
    archive.expect_end();
  });
  return record;
}

template <class Asset, class Stored, class Adopt>
std::vector<Asset> adopt_all(std::vector<Stored> stored, std::string_view name,
                             const Adopt& adopt) {
  std::vector<std::optional<Asset>> adopted(stored.size());
  parallel_for(stored.size(), [&](std::size_t i) {
    adopted[i] =
        with_place(fmt::format("{}[{}]", name, i), [&] { return adopt(std::move(stored[i])); });
  });
  std::vector<Asset> assets;
  for (std::optional<Asset>& asset : adopted) {
    if (asset) assets.push_back(std::move(*asset));
  }
  return assets;
}

}  // namespace

std::shared_ptr<const Layout> lay_out_model(ModelData model, Origin origin) {
  struct Owner {
    Description description;
    Archive first;
    Archive second;
    std::optional<Layout> layout;
  };
  const auto owner = std::make_shared<Owner>();
  auto& [description, first, second, layout] = *owner;
  description.model = std::move(model);
  for (const Geometry& geometry : description.model.geometries) {
    StoredGeometry& stored = description.geometries.emplace_back();
    stored.arrays = CookedGeometry::of(geometry);
    for (const CookedMorphTarget& target : stored.arrays.morph_targets) {
      stored.targets.push_back({std::string(target.name), target});
    }
  }
  for (const Texture& texture : description.model.textures) {
    const CookedTexture& cooked = CookedTexture::of(texture);
    description.textures.push_back({texture.size(), cooked.space, cooked.texels, cooked.alphas});
  }

  Fields{first}(origin);
  Fields{second}(description);
  std::vector<Section> sections = {{first.written()}, {second.written()}};
  sections.insert(sections.end(), second.arrays_written().begin(), second.arrays_written().end());
  return {owner, &layout.emplace(sections)};
}

void write_model(ModelData model, Origin origin, FunctionRef<void(std::span<const Bytes>)> write) {
  write(lay_out_model(std::move(model), std::move(origin))->pieces());
}

Origin read_origin(const Container& container) {
  return read_record<Origin>(container, origin_section);
}

ModelData read_model(const Container& container) {
  parallel_for(container.count(), [&](std::size_t i) { container.verify(i); });
  auto description = read_record<Description>(container, description_section);
  ModelData& model = description.model;
  const std::shared_ptr<const void>& owner = container.file().owner;
  model.geometries = adopt_all<Geometry>(
      std::move(description.geometries), "geometries",
      [&](StoredGeometry stored) { return adopt_geometry(std::move(stored), owner); });
  model.textures = adopt_all<Texture>(
      std::move(description.textures), "textures", [&](const StoredTexture& stored) {
        return container.version() == 1 ? copy_blocked_texture(stored)
                                        : adopt_texture(stored, owner);
      });
  check_model(model);
  return std::move(model);
}

}  // namespace spinney::spny
