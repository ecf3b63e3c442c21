#include "formats/import/fbx.hpp"

namespace spinney::test {
namespace {

TEST_F(Import, TakesFbxsAxesAndUnitAndTurnsAnAnimatedJointOnlyOnce) {
  const Model model = load("a.fbx", R"(; FBX 7.4.0
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",10
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,10,0,0,0,0,20
    }
    PolygonVertexIndex: *3 { a: 0,1,-3
  } }
  Model: 2, "Model::arm", "Mesh" { Properties70: {
    P: "PreRotation", "Vector3D", "Vector", "",0,0,90
  } }
  AnimationStack: 3, "AnimStack::Slide", "" {
  }
  AnimationLayer: 4, "AnimLayer::", "" {
  }
  AnimationCurveNode: 5, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 6, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000
    }
    KeyValueFloat: *2 { a: 0,30
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",4,3
  C: "OO",5,4
  C: "OP",5,2, "Lcl Translation"
  C: "OP",6,5, "d|X"
}
)");
  EXPECT_TRUE(is_near(bounds_of(model).size(), {0, 2, 1}));
  EXPECT_TRUE(is_near(bounds_of(model, 1_s).min, {3, 0, -1}));
}

constexpr std::int64_t fbx_second = 46'186'158'000;

/// A take, 10, with a layer, 11, whose curve node, 12, has a curve, 13, from 1 s to 2 s.
std::string one_take(std::string_view values, std::string_view more = "", int stop = 2) {
  return fmt::format(R"(AnimationStack: 10, "AnimStack::take", "" {{ Properties70: {{
      P: "LocalStart", "", "", "",{0} P: "LocalStop", "", "", "",{2} }} }}
    AnimationLayer: 11, "AnimLayer::", "" {{ }}
    AnimationCurveNode: 12, "AnimCurveNode::", "" {{ }}
    AnimationCurve: 13, "AnimCurve::", "" {{ KeyTime: *2 {{ a: {0},{1} }} KeyValueFloat: *2 {{ a: {3} }} {4} }}
)",
                     fbx_second, 2 * fbx_second, stop * fbx_second, values, more);
}

TEST_P(Fbx, SpinsAboutAPivotThroughWholeTurns) {
  const Model model = load_fbx(node(2, "RotationPivot=1,0,0;") + one_take("0,720"),
                               "2>0 1>2 11>10 12>11 12>2:Lcl Rotation; 13>12:d|Z;");
  EXPECT_EQ(model.clips()[0].name, "take");
  EXPECT_EQ(model.clips()[0].length, 1_s);
  for (const double time : {0.05, 0.125, 0.3, 0.77}) {
    const Quat turn = rotation_about({0, 0, 1}, degrees(720 * time));
    const auto turned = [&](const Vec3& corner) { return DVec3(turn * corner) + DVec3(1, 0, 0); };
    EXPECT_TRUE(has_corners(model, {turned({-1, 0, 0}), turned({0, 0, 0}), turned({-1, 2, 0})},
                            seconds(time)));
  }
}

TEST_P(Fbx, KeepsAnAnimatedScaleFromAJointThatDoesNotInheritIt) {
  const Model model =
      load_fbx(node(2) + node(3, "InheritType=2; Lcl Translation=1,0,0; Lcl Rotation=0,0,90;") +
                   one_take("1,5"),
               "2>0 3>2 1>3 11>10 12>11 12>2:Lcl Scaling; 13>12:d|X;");
  EXPECT_TRUE(has_corners(model, {{{3, 0, 0}, {3, 1, 0}, {1, 0, 0}}}, 0.5_s));
}

TEST_P(Fbx, FollowsStepsBeziersAndCycles) {
  const auto x_at = [&](double time, int flags, float slope = 0, const char* more = "") {
    const std::string keys = fmt::format(
        "KeyAttrFlags: *1 {{ a: {} }} KeyAttrDataFloat: *4 {{ a: {},0,0,0 }} "
        "KeyAttrRefCount: *1 {{ a: 2 }} {}",
        flags, std::bit_cast<int>(slope), more);
    return bounds_of(load_fbx(node(2) + one_take("0,1", keys, 4),
                              "2>0 1>2 11>10 12>11 12>2:Lcl Translation; 13>12:d|X;"),
                     seconds(time))
        .min.x;
  };
  EXPECT_NEAR(x_at(0.99, 0x2), 0, 1e-6);
  EXPECT_NEAR(x_at(0.01, 0x102), 1, 1e-6);
  EXPECT_NEAR(x_at(0.25, 0x4), 0.25, 1e-6);
  EXPECT_NEAR(x_at(0.25, 0x408), 0.15625, 2e-3);
  EXPECT_NEAR(x_at(0.25, 0x408, 2), 0.4375, 2e-3);
  EXPECT_NEAR(x_at(1.25, 0x4), 1, 1e-6);
  for (const auto& [type, x] : {std::pair('R', 0.25), {'M', 0.75}, {'K', 1.25}, {'A', 1.25}}) {
    const std::string cycle =
        fmt::format("Post-Extrapolation: {{ Type: {} Repetition: -1 }}", type);
    EXPECT_NEAR(x_at(1.25, 0x4, 0, cycle.c_str()), x, 1e-4) << type;
  }
}

TEST_P(Fbx, BlendsLayersByTheirWeights) {
  const auto x_with = [&](const char* layer) {
    return bounds_of(load_fbx(node(2) + one_take("0,4") + object(14, "AnimationLayer", "", layer) +
                                  object(15, "AnimationCurveNode", "", "d|X=10;"),
                              "2>0 1>2 11>10 14>10 12>11 15>14 12>2:Lcl Translation; 15>2:Lcl "
                              "Translation; 13>12:d|X;"),
                     0.5_s)
        .min.x;
  };
  EXPECT_NEAR(x_with("Weight=50;"), 7, 1e-5);
  EXPECT_NEAR(x_with("Weight=50; BlendMode=1;"), 6, 1e-5);
  EXPECT_NEAR(x_with("Mute=1;"), 2, 1e-5);
}

}  // namespace
}  // namespace spinney::test
