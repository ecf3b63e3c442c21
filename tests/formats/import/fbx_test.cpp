#include "formats/import/fbx.hpp"

namespace spinney::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Forms, Fbx, testing::Values(0, 7400, 7500));

TEST_F(Import, MovesAMayaJointWithItsParentsScaleButDoesNotStretchIt) {
  const Model model = load("a.fbx", R"(; FBX 7.4.0
FBXHeaderExtension: { FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 { a: 0,0,0,100,0,0,0,100,0
    }
    PolygonVertexIndex: *3 { a: 0,1,-3
  } }
  Model: 2, "Model::arm", "LimbNode" { Properties70: {
    P: "Lcl Scaling", "Lcl Scaling", "", "A",3,1,1
  } }
  Model: 3, "Model::hand", "Mesh" { Properties70: {
    P: "InheritType", "enum", "", "",2
    P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,2
  C: "OO",1,3
}
)");
  EXPECT_TRUE(is_near(bounds_of(model).min, {3, 0, 0}));
  EXPECT_TRUE(is_near(bounds_of(model).max, {4, 1, 0}));
}

TEST_F(Import, TakesFbxsCameraAndPlaysItsBlendShapes) {
  const Model model = load("a.fbx", R"(; FBX 7.4.0
FBXHeaderExtension: { FBXVersion: 7400
}
GlobalSettings: { Properties70: {
  P: "UnitScaleFactor", "double", "Number", "",100
} }
Objects: {
  Geometry: 1, "Geometry::face", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,1,0
    }
    PolygonVertexIndex: *3 { a: 0,1,-3
  } }
  Model: 2, "Model::head", "Mesh" {
  }
  Deformer: 3, "Deformer::shapes", "BlendShape" {
  }
  Deformer: 4, "SubDeformer::smile", "BlendShapeChannel" {
  }
  Geometry: 5, "Geometry::smile", "Shape" {
    Indexes: *1 { a: 2
    }
    Vertices: *3 { a: 0,0,4
    }
    Normals: *3 { a: 0,0,0
  } }
  AnimationStack: 6, "AnimStack::Smile", "" {
  }
  AnimationLayer: 7, "AnimLayer::", "" {
  }
  AnimationCurveNode: 8, "AnimCurveNode::DeformPercent", "" {
  }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,46186158000
    }
    KeyValueFloat: *2 { a: 0,100
  } }
  Model: 10, "Model::eye", "Camera" {
  }
  NodeAttribute: 11, "NodeAttribute::eye", "Camera" { Properties70: {
    P: "FieldOfView", "FieldOfView", "", "A",90
    P: "AspectWidth", "double", "Number", "",200
    P: "AspectHeight", "double", "Number", "",100
  } }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,1
  C: "OO",4,3
  C: "OO",5,4
  C: "OO",7,6
  C: "OO",8,7
  C: "OP",8,4, "DeformPercent"
  C: "OP",9,8, "d|DeformPercent"
  C: "OO",10,0
  C: "OO",11,10
}
)");
  EXPECT_TRUE(is_near(bounds_of(model).max, {1, 1, 0}));
  EXPECT_TRUE(is_near(bounds_of(model, 0.5_s).max, {1, 1, 2}));
  EXPECT_NEAR(std::get<Perspective>(model.cameras()[0].camera.lens).vertical_fov.in_degrees(),
              53.13, 0.01);
}

TEST_P(Fbx, TurnsAndScalesAboutPivots) {
  const auto placed = [&](const char* properties) {
    return load_fbx(node(2, properties), "2>0 1>2");
  };
  EXPECT_TRUE(has_corners(placed("Lcl Rotation=0,0,90; RotationPivot=1,0,0; RotationOffset=0,0,5;"),
                          {{{1, -1, 5}, {1, 0, 5}, {-1, -1, 5}}}));
  EXPECT_TRUE(has_corners(
      placed("Lcl Scaling=3,1,1; ScalingPivot=1,0,0; ScalingOffset=0,1,0; Lcl Rotation=0,0,90;"),
      {{{-1, -2, 0}, {-1, 1, 0}, {-3, -2, 0}}}));
  const std::string turns = "PreRotation=90,0,0; PostRotation=0,0,90;";
  EXPECT_TRUE(has_corners(placed(turns.c_str()), {{{0, 0, 0}, {0, 0, -1}, {2, 0, 0}}}));
  EXPECT_TRUE(has_corners(placed((turns + "RotationActive=0;").c_str()),
                          {{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}}));
}

TEST_P(Fbx, ObeysEachRotationOrder) {
  for (int number = 0; const std::string_view order : {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"}) {
    std::array<DVec3, 3> corners = {{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}};
    for (const char letter : order) {
      const int axis = letter - 'x';
      const Quat turn = rotation_about(glm::mat3(1)[axis], degrees(20 + 30 * axis));
      for (DVec3& corner : corners) corner = turn * Vec3(corner);
    }
    const std::string properties =
        fmt::format("Lcl Rotation=20,50,80; RotationOrder={};", number++);
    EXPECT_TRUE(has_corners(load_fbx(node(2, properties), "2>0 1>2"), corners)) << order;
  }
}

TEST_P(Fbx, KeepsAGeometricTransformFromTheChildren) {
  const std::string parent =
      node(2, "GeometricTranslation=0,0,7; GeometricScaling=2,2,2; Lcl Translation=1,0,0;");
  EXPECT_TRUE(has_corners(load_fbx(parent, "2>0 1>2"), {{{1, 0, 7}, {3, 0, 7}, {1, 4, 7}}}));
  EXPECT_TRUE(
      has_corners(load_fbx(parent + node(3), "2>0 3>2 1>3"), {{{1, 0, 0}, {2, 0, 0}, {1, 2, 0}}}));
}

TEST_P(Fbx, InheritsScaleInEachOfThreeWays) {
  const auto child = [&](int mode) {
    return load_fbx(
        node(2, "Lcl Scaling=3,1,1;") +
            node(3,
                 fmt::format("InheritType={}; Lcl Translation=1,0,0; Lcl Rotation=0,0,90;", mode)),
        "2>0 3>2 1>3");
  };
  EXPECT_TRUE(has_corners(child(0), {{{3, 0, 0}, {3, 3, 0}, {1, 0, 0}}}));
  EXPECT_TRUE(has_corners(child(1), {{{3, 0, 0}, {3, 1, 0}, {-3, 0, 0}}}));
  EXPECT_TRUE(has_corners(child(2), {{{3, 0, 0}, {3, 1, 0}, {1, 0, 0}}}));
}

TEST_P(Fbx, HidesANodeAndThoseThatInheritIt) {
  const auto shown = [&](const char* parent, const char* child) {
    std::string names;
    for (const ModelMesh& mesh :
         load_fbx(node(2, parent) + node(3, child), "2>0 3>2 1>2 1>3").meshes()) {
      if (mesh.is_shown) names += mesh.node_name;
    }
    return names;
  };
  EXPECT_EQ(shown("", ""), "n2n3");
  EXPECT_EQ(shown("", "Show=0;"), "n2");
  EXPECT_EQ(shown("Visibility=0;", ""), "");
  EXPECT_EQ(shown("Visibility=0;", "Visibility Inheritance=0;"), "n3");
}

TEST_P(Fbx, MapsAttributesToCornersPositionsAndFaces) {
  const Model model = load_fbx(node(2) + object(3, "Geometry", "Mesh", "", R"(
      Vertices: *12 { a: 0,0,0,1,0,0,1,1,0,0,1,0 } PolygonVertexIndex: *6 { a: 0,1,-3,0,2,-4 }
      LayerElementNormal: 0 { MappingInformationType: "ByVertice" ReferenceInformationType: "Direct"
        Normals: *12 { a: 0,0,1,0,0,1,0,1,0,0,0,1 } }
      LayerElementUV: 0 { MappingInformationType: "ByPolygonVertex" ReferenceInformationType: "IndexToDirect"
        UV: *4 { a: 0,0,0.5,0.25 } UVIndex: *6 { a: 0,0,0,0,1,-1 } }
      LayerElementColor: 0 { MappingInformationType: "ByPolygon" ReferenceInformationType: "Direct"
        Colors: *8 { a: 1,0,0,1,0,0.2,0,1 } })"),
                               "2>0 3>2");
  EXPECT_EQ(corners_of(model).normals.at(4), Vec3(0, 1, 0));
  EXPECT_EQ(corners_of(model).uvs.at(4), Vec2(0.5, 0.75));
  EXPECT_EQ(color_at(model, 4), DVec3(0, 51, 0));
}

TEST_P(Fbx, SkinsWhatHasWeightsAndLeavesTheRestWithItsNode) {
  const Model model =
      load_fbx(node(2, "Lcl Translation=0,0,1; GeometricTranslation=0,0,2;") +
                   node(3, "Lcl Translation=5,0,0;") + object(4, "Deformer", "Skin") +
                   object(5, "Deformer", "Cluster", "",
                          "Indexes: *1 { a: 1 } Weights: *1 { a: 0.5 } "
                          "Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,-1,0,1 }"),
               "2>0 3>0 1>2 4>1 5>4 3>5");
  EXPECT_TRUE(has_corners(model, {{{0, 0, 3}, {6, -1, 2}, {0, 2, 3}}}));
}

TEST_P(Fbx, RestsABlendShapeAtItsWeightAndPassesThroughItsInBetweens) {
  const auto height_at = [&](int percent) {
    const auto shape = [](int id, const char* offset) {
      return object(id, "Geometry", "Shape", "",
                    fmt::format("Indexes: *1 {{ a: 2 }} Vertices: *3 {{ a: {} }}", offset));
    };
    return bounds_of(
               load_fbx(node(2) + object(3, "Deformer", "BlendShape") + shape(5, "0,8,0") +
                            shape(6, "0,2,0") +
                            object(4, "Deformer", "BlendShapeChannel", "",
                                   fmt::format("DeformPercent: {} FullWeights: *2 {{ a: 50,100 }}",
                                               percent)),
                        "2>0 1>2 3>1 4>3 5>4 6>4"))
        .max.y;
  };
  for (const auto& [percent, height] : {std::pair(0, 2), {25, 6}, {50, 10}, {75, 7}, {100, 4}}) {
    EXPECT_NEAR(height_at(percent), height, 1e-5) << percent;
  }
}

TEST_P(Fbx, AimsCamerasAlongXAndLightsDown) {
  const Model model = load_fbx(
      node(2) + node(3) + node(6) + node(7, "Lcl Translation=0,0,9;") +
          object(4, "NodeAttribute", "Camera",
                 "ApertureMode=3; FocalLength=25.4; FilmWidth=4; AspectWidth=2; AspectHeight=1;") +
          object(5, "NodeAttribute", "Light",
                 "LightType=2; Intensity=50; OuterAngle=60; Color=1,0,0;"),
      "2>0 3>0 6>0 7>0 4>2 5>3 4>6 7>6:LookAtProperty;");
  const ModelData& data = ModelData::of(model);
  const std::vector<DAffine> world = data.world_matrices();
  EXPECT_TRUE(is_near(-world.at(5)[2], {1, 0, 0}));
  EXPECT_TRUE(is_near(-world.at(6)[2], {0, -1, 0}));
  EXPECT_TRUE(is_near(-world.at(7)[2], {0, 0, 1}));
  EXPECT_NEAR(std::get<Perspective>(data.cameras.at(0).camera.lens).vertical_fov.in_degrees(), 90,
              1e-3);
  EXPECT_NEAR(data.lights.at(0).light.outer_cone.in_degrees(), 30, 1e-3);
  EXPECT_EQ(data.lights[0].light.color, (Color{0.5f, 0, 0}));
}

TEST_P(Fbx, NamesWhatItDoesNotRead) {
  const std::string nurbs = node(2) + node(3) + object(4, "Geometry", "NurbsSurface");
  EXPECT_ERROR(load_fbx(nurbs, "2>0 4>2"), "only NURBS");
  EXPECT_TRUE(contains(load_fbx(nurbs, "2>0 3>0 4>2 1>3").warnings()[0], "NURBS"));
  EXPECT_ERROR(load_fbx(node(2) + node(3), "2>3 3>2"), "Model: its parents form a cycle");
  EXPECT_ERROR(
      load_fbx(node(2) + object(3, "Geometry", "Mesh", "", "PolygonVertexIndex: *1 { a: 4 }"),
               "2>0 3>2"),
      "PolygonVertexIndex: the index 4 is out of range");
  const std::string old = "; FBX 5.8.0 project file\nModel: \"a\" {";
  EXPECT_ERROR(load("a.fbx", GetParam() == 0 ? old : to_binary_fbx(fbx_text("", ""), {5800})),
               "this is FBX 5.8");
}

TEST_F(Import, ReadsVersion6OfFbxWithItsShapesTexturesAndTakes) {
  folder.write("a.png", png_of_color({1, 2, 3, 255}));
  for (const auto& [name, file] : sample_meshes()) {
    if (!name.starts_with("fbx/old")) continue;
    const Model model = load("a.fbx", file);
    EXPECT_EQ(map_of(model, base_color_slot).at(0, 0).blue, 3);
    EXPECT_TRUE(is_near(bounds_of(model).max * 100.0, {1, 1, 0.5}));
    EXPECT_TRUE(is_near(bounds_of(model, 0.1_s).max * 100.0, {0.98769, 0.98769, 0.05}, 1e-4));
  }
}

}  // namespace
}  // namespace spinney::test
