// All that the editor offers and that is not played. docs/effects.md has the same list.

#include <algorithm>

#include "formats/effekseer/reader.hpp"

namespace spinney::efk {
namespace {

struct UnplayedFeatures {
  void note(bool is_used, std::string_view warning) {
    if (is_used && std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  std::vector<std::string_view> warnings;
};

/// Whether an element under `values` has the name and passes the test.
template <class Test>
bool has_any(Element values, std::string_view name, const Test& test) {
  return !values.node()
              .find_node(
                  [&](pugi::xml_node node) { return node.name() == name && test(Element(node)); })
              .empty();
}

bool is_set(Element flag) { return flag.flag(); }

void find_in_births(Element node, UnplayedFeatures& found) {
  const Element common = node["CommonValues"];
  bool has_trigger = common["Generation/Timing"].choice() != 0;
  for (const char* name :
       {"ToStartGeneration", "ToStopGeneration", "ToRemove", "TriggerToRemove"}) {
    has_trigger |= has_any(common, name, [](Element trigger) { return trigger.choice() != 0; });
  }
  found.note(has_trigger, "triggers are not played");
  found.note(common["LodParameter/MatchingLODs"].choice(15) != 15,
             "levels of detail are not played");
  found.note(node["KillRulesValues/Type"].choice() != 0, "kill rules are not played");
  const int origin = node["GenerationLocationValues/Type"].choice();
  found.note(origin == 2 || origin < 0 || origin > 4, "births on a model are not played");
}

void find_in_motion(Element node, UnplayedFeatures& found) {
  found.note(node["CommonValues/LocationEffectType"].choice() > 3, "steering is not played");
  const int location = node["LocationValues/Type"].choice();
  found.note(location < 0 || location > 3, "a NURBS path or a view offset is not played");
  const int rotation = node["RotationValues/Type"].choice();
  found.note(rotation < 0 || rotation > 5,
             "rotation toward the view or the velocity is not played");
  found.note(node["CollisionsValues/IsGroundCollisionEnabled"].flag() ||
                 node["CollisionsValues/IsSceneCollisionEnabled"].flag(),
             "collisions are not played");
  int attractions = 0;
  for (const pugi::xml_node child : node["LocationAbsValues"].node().children()) {
    const Element field(child);
    if (!std::string_view(child.name()).starts_with("LocalForceField")) continue;
    const int type = field["Type"].choice();
    found.note(type != 0 && type != 1 && type != 8 && type != 9,
               "force, wind, vortex and drag fields are not played");
    found.note(type != 0 && field["Falloff/Type"].choice() != 0, "a field's falloff is not played");
    attractions += int{type == 9};
  }
  found.note(attractions > 1, "more than one attraction is not played");
}

// The editor keeps the settings of shapes that are no longer chosen.
void find_in_shape(Element node, double version, UnplayedFeatures& found) {
  constexpr int gradient = 4;
  const Element drawing = node["DrawingValues"];
  const Shape shape = shape_of(node);
  bool has_gradient = shape == Shape::sprite && drawing["Sprite/ColorAll"].choice() == gradient;
  for (const pugi::xml_node child : drawing.node().children()) {
    const std::string_view name = child.name();
    const bool is_its_color =
        shape == Shape::track
            ? name.starts_with("TrailColor")
            : name == "ColorAll" && (shape == Shape::sprite || shape == Shape::model);
    has_gradient |= is_its_color && Element(child)["Type"].choice() == gradient;
  }
  found.note(has_gradient, "a colour gradient is not played");
  if (shape == Shape::ribbon || shape == Shape::track) {
    const bool texture_moves = node["RendererCommonValues/UV"].choice() > 1;
    found.note(drawing["TextureUVType/Type"].choice() != 0, "a tiled strip is stretched");
    found.note(texture_moves && drawing["TrailTimeSource"].choice(version < 1.7 ? 0 : 1) != 0,
               "a strip's texture goes by its oldest particle");
  } else if (shape == Shape::model) {
    found.note(drawing["Model/ModelReference"].choice() != 0,
               "procedural and external models are not played");
    found.note(
        drawing["Model/ModelReference"].choice() == 0 && drawing["Model/Model"].text().empty(),
        "it names no model to draw");
    found.note(version < 1.5 && drawing["Model/Lighting"].flag(true) &&
                   !drawing["Model/NormalTexture"].text().empty(),
               "a normal map is not played");
  }
  const Element depth = node["DepthValues"];
  found.note(depth["DepthOffset"].number() != 0 || depth["ZSort"].choice() != 0 ||
                 depth["DrawingPriority"].number() != 0 ||
                 !depth["DepthClipping/Infinite"].flag(true) ||
                 depth["SuppressionOfScalingByDepth"].number(1) != 1,
             "depth offset, sorting, priority and clipping are not played");
}

void find_in_material(Element node, UnplayedFeatures& found) {
  const Element common = node["RendererCommonValues"];
  const int material = common["Material"].choice();
  found.note(material != 0 && material != 7, "a custom material is not played");
  found.note(material == 7 && !common["NormalTexture"].text().empty(),
             "a normal map is not played");
  found.note(!common["ZTest"].flag(true), "drawing without the depth test is not played");
  found.note(common["ZWrite"].flag() && common["AlphaBlend"].choice(1) != 0,
             "blended particles write no depth");
  found.note(common["FadeOutType"].choice() > 1, "a fade after removal is not played");
  found.note(common["UVFlipHorizontalProbability"].number() != 0,
             "flipping a texture at random is not played");
  found.note(
      common["UV"].choice() == 2 && common["UVAnimation/FlipbookInterpolationType"].choice() != 0,
      "mixing a sheet's frames is not played");
  const Element advanced = node["AdvancedRendererCommonValuesValues"];
  bool is_advanced = false;
  for (const char* name : {"Enabled", "EnableAlphaTexture", "EnableUVDistortionTexture",
                           "EnableBlendTexture", "EnableFalloff"}) {
    is_advanced |= has_any(advanced, name, is_set);
  }
  found.note(is_advanced,
             "advanced rendering (further textures, cutoff, falloff, softness) is not played");
}

}  // namespace

std::vector<std::string_view> unplayed_in(Element node, double version) {
  UnplayedFeatures found;
  find_in_births(node, found);
  find_in_motion(node, found);
  if (is_rendered(node) && is_distortion(node)) {
    found.note(true, "distortion is not played");
  } else if (is_rendered(node)) {
    find_in_shape(node, version, found);
    find_in_material(node, found);
  }
  found.note(node["SoundValues/Type"].choice() != 0, "sound is not played");
  found.note(node["GpuParticles/Enabled"].flag(), "GPU particles are not played");
  for (const pugi::xml_node child : node.node().children()) {
    if (std::string_view(child.name()) == "Children") continue;
    const Element values(child);
    found.note(has_any(values, "DynamicEquation", [](Element) { return true; }) ||
                   has_any(values, "DynamicEquationMin", [](Element) { return true; }),
               "dynamic parameters are not played");
    found.note(has_any(values, "IsMiddleEnabled", is_set) ||
                   has_any(values, "IsIndividualTypeEnabled", is_set) ||
                   has_any(values, "IsRandomGroupEnabled", is_set),
               "an easing's middle point, groups and types by axis are not played");
  }
  return found.warnings;
}

}  // namespace spinney::efk
