#include "formats/import/import.hpp"

namespace spinney::test {
namespace {

/// With a triangle for each of these attributes. Each reaches to (1, 2, 3).
std::string object_3mf(std::string_view attributes,
                       std::initializer_list<const char*> triangles = {""}) {
  std::string text = fmt::format(R"(<object {}><mesh><vertices><vertex x="0" y="0" z="0"/>
    <vertex x="1" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices><triangles>)",
                                 attributes);
  for (const char* more : triangles) {
    text += fmt::format(R"(<triangle v1="0" v2="1" v3="2" {}/>)", more);
  }
  return text + "</triangles></mesh></object>";
}

std::string building_one(std::string_view resources) {
  return fmt::format(R"(<resources>{}</resources><build><item objectid="1"/></build>)", resources);
}

TEST_F(Import, TakesA3mfsUnitWithZUp) {
  const std::string content = building_one(object_3mf(R"(id="1")"));
  for (const auto& [attribute, unit] :
       {std::pair("", 0.001), {R"(unit="inch")", 0.0254}, {R"(unit="meter")", 1}}) {
    const Box box = bounds_of(load("a.3mf", package_3mf(content, attribute)));
    EXPECT_TRUE(is_near(box.max / unit, {1, 3, 0}));
    EXPECT_TRUE(is_near(box.min / unit, {0, 0, -2}));
  }
  EXPECT_ERROR(load("a.3mf", package_3mf(content, R"(unit="ell")")),
               R"("ell" is not one of 3MF's units)");
}

TEST_F(Import, PlacesA3mfsComponentsFromOtherPartsWithoutTheirModifiers) {
  const Model model = load(
      "a.3mf",
      package_3mf(
          R"(<resources><object id="1"><components>
      <component q:path="/3D/Objects/a.model" objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/>
      <component q:path="/3D/Objects/a.model" objectid="2"/></components></object></resources>
    <build><item objectid="1"/><item objectid="1" transform="2 0 0 0 2 0 0 0 2 0 0 0"/></build>)",
          R"(unit="meter")",
          {{"3D/Objects/a.model", "<model><resources>" + object_3mf(R"(id="1")") +
                                      object_3mf(R"(id="2" type="other")") +
                                      "</resources></model>"},
           {"Metadata/model_settings.config",
            R"(<config><object id="1"><metadata key="name" value="hook"/></object></config>)"}}));
  EXPECT_EQ(model.meshes().size(), 2);
  EXPECT_EQ(ModelData::of(model).geometries.size(), 1);
  EXPECT_EQ(ModelData::of(model).nodes.at(1).name, "hook");
  EXPECT_TRUE(is_near(bounds_of(model).min, {8, 0, -2}));
  EXPECT_TRUE(is_near(bounds_of(model).max, {20, 6, 0}));

  const Model prusa =
      load("a.3mf", package_3mf(building_one(object_3mf(R"(id="1")", {"", "", ""})), "",
                                {{"Metadata/Slic3r_PE_model.config",
                                  R"(<config><object id="1"><volume firstid="1" lastid="2">
         <metadata key="volume_type" value="SupportBlocker"/></volume></object></config>)"}}));
  EXPECT_EQ(corners_of(prusa).positions.size(), 3);
}

TEST_F(Import, PaintsA3mfByObjectTriangleAndVertex) {
  const auto load_painted = [&](const char* triangle) {
    return load("a.3mf",
                package_3mf(building_one(R"(
      <basematerials id="2"><base name="a" displaycolor="#FF0000"/><base name="b" displaycolor="#0000ff33"/></basematerials>
      <m:colorgroup id="3"><m:color color="#102030"/><m:color color="#405060FF"/></m:colorgroup>
      <m:texture2d id="4" path="/3D/a.png" tilestyleu="clamp"/>
      <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>
      <m:multiproperties id="6" pids="3 5" blendmethods="multiply"><m:multi pindices="1 1"/></m:multiproperties>
      <m:multiproperties id="8" pids="2 5"><m:multi pindices="0 1"/></m:multiproperties>
      <m:multiproperties id="9" pids="2 2"><m:multi pindices="0 1"/></m:multiproperties>
      <m:compositematerials id="7" matid="2" matindices="1 0"><m:composite values="1 0"/></m:compositematerials>)" +
                                         object_3mf(R"(id="1" pid="2" pindex="0")", {triangle})),
                            "", {{"3D/a.png", png_of({{2, 1}, {{1, 2, 3, 255}, {0, 0, 0, 0}}})}}));
  };
  EXPECT_EQ(surface_at(load_painted("")).material.base_color, (Color{1, 0, 0}));
  EXPECT_EQ(surface_at(load_painted(R"(p1="1")")).material.opacity, 0.2f);
  const Model colored = load_painted(R"(pid="3" p1="0" p2="1")");
  EXPECT_EQ(surface_at(colored).material.base_color, (Color{1, 1, 1}));
  EXPECT_EQ(color_at(colored, 1), DVec3(0x40, 0x50, 0x60));
  EXPECT_EQ(color_at(colored, 2), DVec3(0x10, 0x20, 0x30));
  const Model textured = load_painted(R"(pid="5" p1="0" p2="1" p3="0")");
  EXPECT_EQ(map_of(textured, base_color_slot).at(0, 0).blue, 3);
  EXPECT_EQ(surface_at(textured).material.base_color_map.sampler.wrap_u, Wrap::clamp);
  EXPECT_EQ(corners_of(textured).uvs.at(1), Vec2(0.5, 0.75));
  const Model layered = load_painted(R"(pid="6" p1="0")");
  EXPECT_EQ(color_at(layered, 0), DVec3(0x40, 0x50, 0x60));
  EXPECT_EQ(corners_of(layered).uvs.at(0), Vec2(0.5, 0.75));
  EXPECT_TRUE(is_near(map_of(load_painted(R"(pid="8" p1="0")"), base_color_slot).at(1, 0),
                      {255, 0, 0, 255}));
  EXPECT_TRUE(is_near(corners_of(load_painted(R"(pid="9" p1="0")")).colors.at(0), {0.8, 0, 0.2}));
  EXPECT_TRUE(contains(load_painted(R"(paint_color="8")").warnings()[0], "filament colours"));
  EXPECT_EQ(color_at(load_painted(R"(pid="7" p1="0")"), 0), DVec3(0, 0, 255));
}

TEST_F(Import, RefusesA3mfThatIsFaultyOrWouldMultiplyPastTheLimits) {
  const auto group = [](int id, int member) {
    return fmt::format(
        R"(<object id="{0}"><components><component objectid="{1}"/><component objectid="{1}"/>
                          </components></object>)",
        id, member);
  };
  const auto load_resources = [&](std::string_view text) {
    return load("a.3mf", package_3mf(building_one(text)));
  };
  EXPECT_ERROR(load_resources(group(1, 2) + group(2, 1)),
               "line 2: an object is a component of itself");
  EXPECT_ERROR(load_resources(group(1, 2)), R"(there is no object "2")");
  EXPECT_ERROR(
      load_resources(
          R"(<object id="1"><mesh><triangles><triangle v1="0"/></triangles></mesh></object>)"),
      "root.model: line 1: the index 0 is out of range");
  std::string doubling = object_3mf(R"(id="100")");
  for (int id = 1; id < 100; ++id) doubling += group(id, id + 1);
  EXPECT_ERROR(load_resources(doubling), "`limits.nodes`");
  options.limits.nesting = 50;
  EXPECT_ERROR(load_resources(doubling), "`limits.nesting`");
  options.limits.file_bytes = 10'000;
  EXPECT_KIND(load_resources(std::string(100'000, ' ')), limit);
  std::string damaged = zip_of({{"3D/3dmodel.model", "<model/>"}}, false);
  damaged[damaged.find("<model")] = ' ';
  EXPECT_ERROR(load("a.zip", damaged), "its checksum is wrong");
}

}  // namespace
}  // namespace spinney::test
