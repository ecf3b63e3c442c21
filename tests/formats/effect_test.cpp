#include "core/bytes.hpp"
#include "support/effect_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

std::string only_warning(const EffectModel& model) {
  EXPECT_EQ(model.warnings().size(), 1u);
  return model.warnings().empty() ? "" : model.warnings()[0];
}

TEST(EffectFile, SaysWhatItHolds) {
  for (const std::string& file : {busy_project().efkproj(), busy_project().efkefc()}) {
    const EffectModel model = load_effect_text(file);
    EXPECT_EQ(model.emitter_count(), 8u);
    EXPECT_EQ(model.texture_count(), 1u);
    EXPECT_EQ(model.length(), frames(45));
    EXPECT_TRUE(model.warnings().empty());
  }
}

TEST(EffectFile, NamesWhatIsNotPlayed) {
  for (const auto& [settings, warning] : {
           std::pair("Sound/Type=1", "sound"),
           {"RendererCommon/Distortion=True", "distortion"},
           {"RendererCommon/Material=6", "distortion"},
           {"RendererCommon/Material=128", "custom material"},
           {"RendererCommon/ZTest=False", "depth test"},
           {"Depth/DepthOffset=2", "depth offset"},
           {"Common/TriggerParam/ToRemove=1", "triggers"},
           {"Common/Life/DynamicEquationMin=0", "dynamic"},
           {"Location/Type=4", "NURBS"},
           {"GenerationLocation/Type=2", "on a model"},
           {"LocationAbs/LocalForceField3/Type=4", "vortex"},
           {"Drawing/ColorAll/Type=4", "gradient"},
           {"AdvancedRendererCommonValues/SoftParticleParams/Enabled=True", "advanced"},
           {"Drawing/Type=5", "no model"},
           {"Drawing/Type=6 Drawing/TextureUVType/Type=1", "tiled"},
           {"GpuParticles/Enabled=True", "GPU"},
       }) {
    EXPECT_TRUE(contains(only_warning(effect_of({emitter(settings)})), warning));
  }
  EXPECT_EQ(only_warning(effect_of({emitter("", {emitter(""), emitter("Name=bang Sound/Type=1")}),
                                    emitter("Sound/Type=1")})),
            "spell: Node[0]/Node[1] \"bang\" and 1 more: sound is not played");
  EXPECT_TRUE(
      effect_of({emitter("IsRendered=False RendererCommon/Material=128")}).warnings().empty());
}

TEST(EffectFile, DecodesATextureOnceHoweverItIsSpelt) {
  EXPECT_EQ(effect_of({emitter("RendererCommon/ColorTexture=sheet.png"),
                       emitter("RendererCommon/ColorTexture=elsewhere/sheet.png")})
                .texture_count(),
            1u);
}

TEST(EffectFile, IsDrawnWithoutASideFileThatCannotBeRead) {
  const EffectModel model = effect_of({emitter("RendererCommon/ColorTexture=gone.png")});
  EXPECT_TRUE(contains(only_warning(model), "\"gone.png\" is missing"));
  Shot shot;
  shot.scene.set_effect(shot.scene.create(), Effect(model));
  EXPECT_GT(shot.center().alpha, 200);
  EXPECT_EQ(shot.pixel_at(0.45, 0.45).alpha, 0);
  EXPECT_TRUE(
      contains(only_warning(effect_of({emitter("Drawing/Type=5 Drawing/Model/Model=short.fbx")})),
               "\"short.efkmodel\": the model is truncated"));
}

TEST(EffectFile, ReadsSideFilesOnlyUnderTheAssetRoot) {
  const ScratchFolder folder;
  save_image(folder / "spark.png", Random(1).image({2, 2}));
  const auto path = folder.write("inner/a.efkproj",
                                 R"(<EffekseerProject><Root><Children><Node><RendererCommonValues>
      <ColorTexture>..\Spark.PNG</ColorTexture></RendererCommonValues></Node></Children></Root></EffekseerProject>)");
  EXPECT_EQ(load_effect(path, {.asset_root = folder.path()}).side_files().size(), 1u);
  EXPECT_TRUE(contains(only_warning(load_effect(path)), "outside the model's folder"));
  EXPECT_TRUE(contains(only_warning(load_effect(path, {.asset_root = folder / "inner"})),
                       "outside the folder"));
}

TEST(EffectFile, GivesThePlaceOfWhatIsMalformed) {
  EXPECT_ERROR(effect_of({emitter(""), emitter("", {emitter("Common/Life=3..soon")})}),
               "spell: Node[1]/Node[0]/CommonValues/Life/Max: \"soon\" is not a number");
  EXPECT_ERROR(effect_of({emitter("RendererCommon/AlphaBlend=9")}),
               "AlphaBlend: \"9\" is not a choice from 0 to 4");
  EXPECT_ERROR(effect_of({emitter("IsRendered=maybe")}), "is not True or False");
  EXPECT_ERROR(effect_of({emitter("Location/Fixed/Location=nan,0,0")}), "Location/X");
  EXPECT_ERROR(load_effect_text("<EffekseerProject>\n<Root>\n</Roo>"), "line 3");
  EXPECT_ERROR(load_effect_text("<html/>"), "not an effect");
  EXPECT_ERROR(load_effect_text(""), "empty");
  EXPECT_ERROR(load_effect_text("SKFE0000"), "use the .efkefc or .efkproj");
  EXPECT_ERROR(load_effect_text(efkefc_of(std::string("\0\0\0\0\1\0\7\0", 8))),
               "string 7 is not in its table");
  EXPECT_ERROR(load_effect_text(busy_project().efkefc(), {.limits = {.nesting = 4}}), "nesting");
  EXPECT_ERROR(effect_of(std::vector(1025, emitter(""))), "more emitters than the limit of 1024");
  const std::string file = busy_project().efkefc();
  EXPECT_ERROR(load_model(ModelBytes{as_bytes(file)}), "it is a particle effect");
}

TEST(EffectFile, IsRefusedAtEveryTruncation) {
  const EffectTree project = project_of({emitter("Common/Life=5")});
  for (const std::string& file : {project.efkproj(), project.efkefc()}) {
    for (std::size_t length = 0; length + 1 < file.size(); ++length) {
      EXPECT_ERROR(load_effect_text(file.substr(0, length)), "spell: ") << length;
    }
  }
}

}  // namespace
}  // namespace spinney::test
