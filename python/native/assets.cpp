// Models, geometries, textures, materials, environments and effects.

#include "assets.hpp"

#include <map>

#include "calls.hpp"

namespace spinney::python {
namespace {

using Sides = std::array<int, 2>;

/// Python has checked the names and the ranges.
LoadLimits limits_of(const std::map<std::string, double>& given) {
  LoadLimits limits;
  const auto take = [&]<class Count>(const char* name, Count& limit) {
    if (given.contains(name)) limit = static_cast<Count>(given.at(name));
  };
  take("file_bytes", limits.file_bytes);
  take("vertices", limits.vertices);
  take("instances", limits.instances);
  take("picture_side", limits.picture_side);
  take("nesting", limits.nesting);
  take("texels", limits.texels);
  take("nodes", limits.nodes);
  take("keys", limits.keys);
  if (given.contains("memory_bytes")) take("memory_bytes", limits.memory_bytes.emplace());
  if (given.contains("time")) limits.time = seconds(given.at("time"));
  return limits;
}

Model load_model_file(const std::string& path, const std::optional<std::string>& scene,
                      const std::optional<std::string>& variant, std::optional<int> up,
                      std::optional<double> scale, bool overrule, bool smooth_normals,
                      const std::optional<std::string>& asset_root,
                      const std::map<std::string, std::string>& packages, bool uses_cache,
                      const std::map<std::string, double>& limits) {
  LoadOptions options = {.smooth_normals = smooth_normals, .overrule = overrule};
  options.limits = limits_of(limits);
  if (scene) options.scene = *scene;
  if (variant) options.variant = *variant;
  if (up) options.up = static_cast<Axis>(std::clamp(*up, 0, 5));
  if (scale) options.unit = meters(*scale);
  if (asset_root) options.asset_root = *asset_root;
  if (!uses_cache) options.cache.use = CacheUse::none;
  for (const auto& [name, folder] : packages) options.packages.push_back({name, folder});
  return result_of_released([&](Progress& progress) {
    options.progress = &progress;
    return load_model(path, options);
  });
}

/// Its triangles in the rest pose: positions in doubles, and indices.
py::tuple triangles_of(const Model& model) {
  std::vector<DVec3> positions;
  std::vector<std::uint32_t> indices;
  run_released([&](Progress&) {
    for (const ModelMesh& mesh : to_static(model).meshes()) {
      if (mesh.geometry.topology() != Topology::triangles) continue;
      const auto first = static_cast<std::uint32_t>(positions.size());
      for (const std::uint32_t index : mesh.geometry.indices()) indices.push_back(first + index);
      for (const Vec3& position : mesh.geometry.positions()) {
        positions.push_back(mesh.model_from_node * glm::dvec4(position, 1));
      }
    }
  });
  return py::make_tuple(to_buffer(positions), to_buffer(indices));
}

void bind_models(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def("encode",
           [](const Model& model) {
             return to_bytes(result_of_released([&](Progress&) { return encode_model(model); }));
           })
      .def(
          "save",
          [](const Model& model, const std::string& path) {
            return to_texts(result_of_released([&](Progress&) { return save_model(path, model); }));
          })
      .def("clips",
           [](const Model& model) {
             py::list clips;
             for (const Clip& clip : model.clips()) {
               clips.append(py::make_tuple(to_text(clip.name), clip.length.in_seconds()));
             }
             return clips;
           })
      .def("warnings", [](const Model& model) { return to_texts(model.warnings()); })
      .def("states_up", &Model::states_up)
      .def("triangles", triangles_of);
  module.def("load_model", load_model_file);
  module.def("decode_model", [](const py::bytes& content, const std::string& name) {
    const std::string_view bytes = content;
    return result_of_released([&](Progress& progress) {
      return load_model(ModelBytes{std::as_bytes(std::span(bytes)), name}, {.progress = &progress});
    });
  });

  py::class_<EffectModel>(module, "Effect")
      .def("length", [](const EffectModel& effect) { return effect.length().in_seconds(); })
      .def("warnings", [](const EffectModel& effect) { return to_texts(effect.warnings()); });
  module.def("load_effect",
             [](const std::string& path, const std::optional<std::string>& asset_root) {
               return result_of_released([&](Progress& progress) {
                 return load_effect(path, {.asset_root = asset_root, .progress = &progress});
               });
             });
  module.def("looks_like_effect", [](const std::string& path) { return looks_like_effect(path); });
  module.def("looks_like_world", [](const std::string& path) { return looks_like_world(path); });
}

Geometry make_geometry_of(int corners, const py::handle& positions, const py::handle& indices,
                          const py::handle& normals, const py::handle& uvs,
                          const py::handle& colors, bool is_flat) {
  const GeometryData data = {.positions = ArrayView<const Vec3>(positions).copy(),
                             .normals = ArrayView<const Vec3>(normals).copy(),
                             .uvs = ArrayView<const Vec2>(uvs).copy(),
                             .colors = ArrayView<const Vec4>(colors).copy(),
                             .indices = ArrayView<const std::uint32_t>(indices).copy(),
                             .topology = static_cast<Topology>(std::clamp(corners, 1, 3)),
                             .flat_shading = is_flat};
  return result_of_released([&](Progress&) { return Geometry(data); });
}

/// Positions, indices, normals and UVs.
py::tuple arrays_of(const Geometry& shape) {
  return py::make_tuple(to_buffer(shape.positions()), to_buffer(shape.indices()),
                        to_buffer(shape.normals()), to_buffer(shape.uvs()));
}

void bind_geometries(py::module_& module) {
  py::class_<Geometry>(module, "Geometry").def(py::init(&make_geometry_of));
  module.def("box", [](double x, double y, double z) {
    return arrays_of(make_box({meters(x), meters(y), meters(z)}));
  });
  module.def("sphere", [](double radius) { return arrays_of(make_sphere(meters(radius))); });
  module.def("cylinder", [](double radius, double height) {
    return arrays_of(make_cylinder({meters(radius), meters(radius), meters(height)}));
  });
}

template <class Member>
Member member_named(const std::map<std::string, Member>& members, const std::string& name) {
  const auto found = members.find(name);
  if (found == members.end()) throw Error("a material has no " + name);
  return found->second;
}

LooseMaterial make_material(const std::map<std::string, float>& numbers,
                            const std::map<std::string, Triple>& colors,
                            const std::map<std::string, Texture>& maps, int alpha_mode,
                            bool is_unlit, bool is_double_sided, bool is_wireframe) {
  static const std::map<std::string, float Material::*> number_members = {
      {"opacity", &Material::opacity},
      {"metallic", &Material::metallic},
      {"roughness", &Material::roughness},
      {"emissive_strength", &Material::emissive_strength},
      {"alpha_cutoff", &Material::alpha_cutoff},
      {"ior", &Material::ior},
      {"specular", &Material::specular},
      {"clearcoat", &Material::clearcoat},
      {"clearcoat_roughness", &Material::clearcoat_roughness},
      {"sheen_roughness", &Material::sheen_roughness},
      {"transmission", &Material::transmission},
      {"dispersion", &Material::dispersion},
      {"iridescence", &Material::iridescence},
      {"iridescence_ior", &Material::iridescence_ior},
      {"iridescence_thickness_min", &Material::iridescence_thickness_min},
      {"iridescence_thickness_max", &Material::iridescence_thickness_max},
      {"anisotropy", &Material::anisotropy},
      {"diffuse_transmission", &Material::diffuse_transmission},
      {"line_width", &Material::line_width},
      {"point_size", &Material::point_size}};
  static const std::map<std::string, Color Material::*> color_members = {
      {"color", &Material::base_color},
      {"emissive", &Material::emissive},
      {"sheen", &Material::sheen_color},
      {"diffuse_transmission_color", &Material::diffuse_transmission_color}};
  static const std::map<std::string, TextureMap Material::*> map_members = {
      {"color_map", &Material::base_color_map},
      {"metallic_roughness_map", &Material::metallic_roughness_map},
      {"normal_map", &Material::normal_map},
      {"occlusion_map", &Material::occlusion_map},
      {"emissive_map", &Material::emissive_map},
      {"iridescence_map", &Material::iridescence_map},
      {"iridescence_thickness_map", &Material::iridescence_thickness_map},
      {"anisotropy_map", &Material::anisotropy_map},
      {"diffuse_transmission_map", &Material::diffuse_transmission_map},
      {"diffuse_transmission_color_map", &Material::diffuse_transmission_color_map}};
  LooseMaterial loose = {{.shading = is_unlit ? Shading::unlit : Shading::metallic_roughness,
                          .alpha_mode = static_cast<AlphaMode>(std::clamp(alpha_mode, 0, 2)),
                          .side = is_double_sided ? Side::both : Side::front,
                          .wireframe = is_wireframe},
                         {}};
  for (const auto& [name, value] : numbers) {
    if (name == "thickness") {
      loose.material.thickness = meters(value);
    } else if (name == "anisotropy_rotation") {
      loose.material.anisotropy_rotation = degrees(value);
    } else {
      loose.material.*member_named(number_members, name) = value;
    }
  }
  for (const auto& [name, value] : colors) {
    loose.material.*member_named(color_members, name) = to_color(value);
  }
  for (const auto& [name, texture] : maps) {
    loose.maps.emplace_back(member_named(map_members, name), texture);
  }
  Store<Material>().add(loose.material);  // That checks it.
  return loose;
}

void bind_looks(py::module_& module) {
  py::class_<Texture>(module, "Texture")
      .def(py::init([](const py::handle& pixels, const Sides& sides, bool is_srgb) {
        const Image image = to_raster<Pixel>(pixels, sides);
        return result_of_released([&](Progress&) {
          return Texture(image, is_srgb ? ColorSpace::srgb : ColorSpace::linear);
        });
      }));
  py::class_<LooseMaterial>(module, "Material").def(py::init(&make_material));
  py::class_<Environment>(module, "Environment")
      .def(py::init([](const py::handle& radiance, const Sides& sides) {
        const HdrImage panorama = to_raster<Color>(radiance, sides);
        return result_of_released([&](Progress&) { return Environment(panorama); });
      }))
      .def_static("none", &Environment::none)
      .def_static("studio", &Environment::studio)
      .def_static("load",
                  [](const std::string& path) {
                    return result_of_released([&](Progress&) { return load_environment(path); });
                  })
      .def("changed", [](const Environment& environment, double turn, float intensity) {
        return environment.with_rotation(rotation_about({0, 1, 0}, degrees(turn)))
            .with_intensity(intensity);
      });
}

}  // namespace

void bind_assets(py::module_& module) {
  bind_models(module);
  bind_geometries(module);
  bind_looks(module);
}

}  // namespace spinney::python
