#include "formats/import/fbx.hpp"

namespace spinney::test {
namespace {

TEST_P(Fbx, ReadsPhongInSrgbAndBlendersPrincipledInLinearLight) {
  const std::string objects =
      node(2) + object(3, "Material", "",
                       "DiffuseColor=1,0.4,0; DiffuseFactor=0.5; SpecularColor=1,1,1; "
                       "Shininess=36; ReflectionFactor=0.25; "
                       "TransparentColor=1,1,1; TransparencyFactor=0.25;");
  const Material phong = surface_at(load_fbx(objects, "2>0 1>2 3>2")).material;
  EXPECT_EQ(phong.shading, Shading::blinn_phong);
  EXPECT_EQ(srgb_level(phong.base_color.green), 51);
  EXPECT_EQ(phong.shininess, 36);
  EXPECT_EQ(phong.opacity, 0.75f);
  const Material principled =
      surface_at(load_fbx(objects, "2>0 1>2 3>2", "Blender (stable FBX IO) - 4.2.0 - 5.12.4"))
          .material;
  EXPECT_EQ(principled.shading, Shading::metallic_roughness);
  EXPECT_EQ(principled.base_color, (Color{1, 0.4f, 0}));
  EXPECT_EQ(Vec2(principled.roughness, principled.metallic), Vec2(0.4f, 0.25f));
  EXPECT_EQ(surface_at(load_fbx(objects, "2>0 1>2 3>2", "Blender (stable FBX IO) - 2.79 (sub 0)"))
                .material.shading,
            Shading::blinn_phong);
}

TEST_P(Fbx, ReadsThePhysicalShadersOfMayaAnd3dsMax) {
  folder.write("a.png", png_of_color({50, 50, 50, 255}));
  for (const auto& [properties, map] :
       {std::pair("Maya|base=0.5; Maya|baseColor=1,0.5,0; Maya|metalness=0.25; "
                  "Maya|specularRoughness=0.75;",
                  "Maya|specularRoughness"),
        {"Maya|base_color=0.5,0.25,0; Maya|metallic=0.25; Maya|roughness=0.75; "
         "Maya|use_roughness_map=1;",
         "Maya|TEX_roughness_map"},
        {"3dsMax|Parameters|base_color=0.5,0.25,0,1; 3dsMax|Parameters|metalness=0.25; "
         "3dsMax|Parameters|roughness=0.75;",
         "3dsMax|Parameters|roughness_map"},
        {"3dsMax|main|baseColor=0.5,0.25,0,1; 3dsMax|main|metalness=0.25; "
         "3dsMax|main|glossiness=0.25; 3dsMax|main|useGlossiness=1;",
         "3dsMax|main|glossiness_map"}}) {
    const std::string objects = node(2) + object(3, "Material", "", properties) +
                                object(4, "Texture", "", "", R"(FileName: "a.png")");
    const Material material = surface_at(load_fbx(objects, "2>0 1>2 3>2")).material;
    EXPECT_EQ(material.shading, Shading::metallic_roughness) << map;
    EXPECT_EQ(material.base_color, (Color{0.5f, 0.25f, 0})) << map;
    EXPECT_EQ(Vec2(material.roughness, material.metallic), Vec2(0.75f, 0.25f)) << map;
    const Model mapped = load_fbx(objects, fmt::format("2>0 1>2 3>2 4>3:{};", map));
    EXPECT_EQ(map_of(mapped, metallic_roughness_slot).at(0, 0).green,
              contains(map, "gloss") ? 205 : 50)
        << map;
  }
  const Model switched_off =
      load_fbx(node(2) + object(3, "Material", "", "Maya|base_color=1,0,0; Maya|use_color_map=0;") +
                   object(4, "Texture", "", "", R"(FileName: "a.png")"),
               "2>0 1>2 3>2 4>3:Maya|TEX_color_map;");
  EXPECT_EQ(switched_off.texture_count(), 0);
}

TEST_P(Fbx, FindsAnEmbeddedPictureThroughLayersAndOtherVideos) {
  const std::string png = png_of_color({1, 2, 3, 255});
  const std::string name = R"(RelativeFilename: "..\lost\a.png")";
  const Model model = load_fbx(
      node(2) + object(3, "Material", "") + object(4, "LayeredTexture", "") +
          object(5, "Texture", "",
                 "Scaling=2,3,1; Translation=0.5,0,0; Rotation=0,0,90; WrapModeV=1;", name) +
          object(6, "Video", "Clip", "", name) +
          object(7, "Video", "Clip", "",
                 fmt::format(R"({} Content: , "{}", "{}")", name, base64(png.substr(0, 10)),
                             base64(png.substr(10)))),
      "2>0 1>2 3>2 4>3:DiffuseColor; 5>4 6>5");
  EXPECT_TRUE(model.warnings().empty());
  EXPECT_EQ(map_of(model, base_color_slot).at(0, 0).blue, 3);
  const TextureMap map = surface_at(model).material.base_color_map;
  EXPECT_EQ(map.sampler.wrap_v, Wrap::clamp);
  // With v up, (1, 1) is scaled to (2, 3), turned to (-3, 2) and moved to (-2.5, 2).
  EXPECT_TRUE(is_near(DVec3(uv_transform_of(map) * Vec3(1, 0, 1), 0), {-2.5, -1, 0}));
}

TEST_P(Fbx, GivesEachInstanceOfAGeometryItsOwnMaterial) {
  const Model model =
      load_fbx(node(2) + node(3) + object(4, "Material", "") + object(5, "Material", ""),
               "2>0 3>0 1>2 1>3 4>2 5>3");
  const ModelData& data = ModelData::of(model);
  EXPECT_EQ(data.geometries.size(), 1);
  EXPECT_EQ(data.material_of(data.meshes.at(1).at(0).surface).name, "n5");
}

}  // namespace
}  // namespace spinney::test
