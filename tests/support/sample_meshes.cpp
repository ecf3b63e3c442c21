#include <fmt/core.h>

#include "support/gltf_text.hpp"
#include "support/mesh_files.hpp"

namespace spinney::test {
namespace {

/// It is its own MTL file.
constexpr const char* obj_sample = R"(mtllib a.mtl
newmtl a
Kd 1 0,5 0
map_Kd -s 2 2 -clamp on a.png
map_Pr -imfchan r a.png
bump -bm 2 a.png
d 0.5
o part
v 0 0 0 1 0 0
v 2 0 0
v 2 2 0
v 1 .5 0
v 0 2 1e0
vt 0 1
vn 0 0 1
g lid
usemtl a
s 1
f 1/1/1 2//1 3/1 \
 4 -1
usemtl b
s off
f 5 4 3 2 1
l 1 2 3
p 1 2
#MRGB ff00ff00
)";

constexpr const char* ply_header = R"(ply
format {} 1.0
comment TextureFile a.png
element vertex 3
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
property list uchar float texcoord
property int texnumber
element tristrips 1
property list int int vertex_indices
end_header
)";

constexpr const char* splat_sample = R"(ply
format ascii 1.0
element chunk 1
property float min_x
property float min_y
property float min_z
property float max_x
property float max_y
property float max_z
element vertex 2
property uint packed_position
property uint packed_color
property float f_dc_0
property float opacity
element edge 1
property int vertex1
property int vertex2
end_header
0 0 0 1 1 1
0 255 0 1
4294967295 4294967295 1 1
0 1
)";

constexpr const char* stl_sample = R"(solid a
color 1 0 0
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 0 1 0
endloop
endfacet
endsolid a
)";

constexpr const char* model_sample = R"(<resources>
<basematerials id="1" displaypropertiesid="9"><base name="a" displaycolor="#FF000080"/></basematerials>
<m:pbmetallicdisplayproperties id="9"><m:pbmetallic metallicness="1"/></m:pbmetallicdisplayproperties>
<m:colorgroup id="2"><m:color color="#00FF00"/><m:color color="#0000FF"/></m:colorgroup>
<m:texture2d id="3" path="/a.png"/><m:texture2dgroup id="4" texid="3"><m:tex2coord u="0" v="1"/></m:texture2dgroup>
<m:multiproperties id="5" pids="2 4" blendmethods="multiply"><m:multi pindices="1 0"/></m:multiproperties>
<m:compositematerials id="8" matid="1" matindices="0"><m:composite values="1"/></m:compositematerials>
<object id="6" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
<vertex x="0" y="1" z="0"/></vertices><triangles><triangle v1="0" v2="1" v3="2" pid="2" p1="0" p2="1"/>
<triangle v1="2" v2="1" v3="0" pid="5" p1="0"/><triangle v1="0" v2="1" v3="2" pid="8" p1="0"/></triangles></mesh></object>
<object id="7"><components><component objectid="6" transform="1 0 0 1 1 0 0 0 1 5 0 0"/></components></object>
</resources><build><item objectid="7"/><item objectid="6"/></build>)";

constexpr const char* fbx_objects = R"(
Geometry: 1, "Geometry::a", "Mesh" { Vertices: *12 { a: 0,0,0,1,0,0,1,1,0,0,1,0.5 }
  PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  LayerElementUV: 0 { MappingInformationType: "ByPolygonVertex" ReferenceInformationType: "IndexToDirect"
    UV: *4 { a: 0,0,1,1 } UVIndex: *4 { a: 0,1,1,0 } }
  LayerElementColor: 0 { MappingInformationType: "ByPolygon" Colors: *4 { a: 1,0,0,1 } }
  LayerElementMaterial: 0 { MappingInformationType: "AllSame" Materials: *1 { a: 0 } } }
Model: 2, "Model::a", "Mesh" { Properties70: { P: "Lcl Scaling", "", "", "A",1,2,3
  P: "RotationPivot", "", "", "",1,0,0 P: "GeometricRotation", "", "", "",0,30,0 } }
Model: 3, "Model::b", "LimbNode" { Properties70: { P: "InheritType", "", "", "",2 P: "RotationOrder", "", "", "",4 } }
NodeAttribute: 4, "NodeAttribute::", "Camera" { Properties70: { P: "ApertureMode", "", "", "",3 P: "FocalLength", "", "", "",35 } }
NodeAttribute: 19, "NodeAttribute::", "Light" { Properties70: { P: "LightType", "", "", "",2 } }
Material: 5, "Material::a", "" { Properties70: { P: "Maya|baseColor", "", "", "",1,0,0 P: "Maya|coat", "", "", "",1 } }
Texture: 6, "Texture::a", "" { RelativeFilename: "a.png" }
Video: 18, "Video::a", "Clip" { Content: , "AAAAAAAAAAAAAAAAAAAAAAAA" }
Deformer: 7, "Deformer::", "Skin" { }
Deformer: 8, "SubDeformer::", "Cluster" { Indexes: *1 { a: 2 } Weights: *1 { a: 1 }
  Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }
Deformer: 9, "Deformer::", "BlendShape" { }
Deformer: 10, "SubDeformer::a", "BlendShapeChannel" { DeformPercent: 20 FullWeights: *1 { a: 50 } }
Geometry: 11, "Geometry::b", "Shape" { Indexes: *1 { a: 1 } Vertices: *3 { a: 0,0,1 } }
AnimationStack: 12, "AnimStack::a", "" { Properties70: { P: "LocalStop", "", "", "",92372316000 } }
AnimationLayer: 13, "AnimLayer::", "" { }
AnimationLayer: 14, "AnimLayer::", "" { Properties70: { P: "Weight", "", "", "",50 } }
AnimationCurveNode: 15, "AnimCurveNode::", "" { }
AnimationCurveNode: 16, "AnimCurveNode::", "" { }
AnimationCurve: 17, "AnimCurve::", "" { KeyTime: *3 { a: 0,4618615800,9237231600 } KeyValueFloat: *3 { a: 1,9,2 }
  KeyAttrFlags: *2 { a: 24840,2 } KeyAttrDataFloat: *8 { a: 0,0,218434821,0,0,0,0,0 } KeyAttrRefCount: *2 { a: 1,2 }
  Post-Extrapolation: { Type: M Repetition: 1 } })";

constexpr const char* fbx_connections =
    "2>0 3>2 1>2 4>3 19>2 5>2 6>5:Maya|baseColor; 18>6 7>1 8>7 3>8 9>1 10>9 11>10 13>12 14>12 "
    "15>13 16>14 "
    "15>2:Lcl Scaling; 15>10:DeformPercent; 16>3:Lcl Rotation; 17>15:d|X; 17>16:d|Y;";

constexpr const char* old_fbx = R"(; FBX 6.1.0 project file
FBXHeaderExtension: { FBXVersion: 6100 }
Objects: {
  Model: "Model::a", "Mesh" { Properties60: { Property: "s", "Number", "A",50 }
    Vertices: 0,0,0,1,0,0
    ,0,1,0 PolygonVertexIndex: 0,1,-3
    LayerElementTexture: 0 { MappingInformationType: "AllSame" TextureId: 0 }
    Shape: "s" { Indexes: 0 Vertices: 0,0,1 } }
  Material: "Material::a", "" { Properties60: { Property: "DiffuseColor", "", "",1,0,0 } }
  Texture: "Texture::a", "" { FileName: "a.png" } }
Connections: { Connect: "OO", "Model::a", "Model::Scene" Connect: "OO", "Material::a", "Model::a"
  Connect: "OO", "Texture::a", "Model::a" }
Takes: { Take: "a" { Model: "Model::a" { Channel: "Transform" { Channel: "R" { Channel: "Z" {
  Key: 0,0,U,s,1,2,a,0.5,0.5,4618615800,9,C,n,9237231600,0,L } } } Channel: "s" { Default: 5 } } } }
)";

}  // namespace

NamedTexts sample_meshes() {
  const std::string corners = packed<float>({0, 0, 0, 1, 0, 0, 0, 1, 0});
  std::string ply = fmt::format(fmt::runtime(ply_header), "binary_little_endian");
  for (std::size_t i = 0; i < 3; ++i) ply += corners.substr(12 * i, 12) + "abc";
  ply +=
      '\3' + packed<int>({0, 1, 2}) + '\6' + corners.substr(0, 24) + packed<int>({0, 3, 0, 1, 2});
  std::string off =
      packed<int>({3, 1, 0}) + corners + packed<int>({3, 0, 1, 2, 3}) + corners.substr(8, 12);
  for (auto word = off.begin(); word != off.end(); word += 4) std::reverse(word, word + 4);
  const std::string fbx = fbx_text(fbx_objects, fbx_connections);
  return {
      {"obj/a.obj", obj_sample},
      {"ply/binary.ply", ply},
      {"ply/text.ply",
       fmt::format(fmt::runtime(ply_header), "ascii") +
           "0 0 0 1 2 3\n1 0 0 4 5 6\n0 1 0 7 8 9\n3 0 1 2 6 0 0 1 0 0 1 0\n4 0 1 2 -1\n"},
      {"ply/splats.ply", splat_sample},
      {"stl/text.stl", stl_sample},
      {"stl/binary.stl",
       fmt::format("{:80}", "COLOR=abcd") + packed<int>({1, 0, 0, 0}) + corners + "ab"},
      {"off/text.off",
       "STCNOFF # a\n3 1 0\n0 0 0 0 0 1 1 0 0 1 0 0\n1 0 0 0 0 1 1 0 0 1 1 0\n"
       "0 1 0 0 0 1 1 0 0 1 0 1\n3 0 1 2 0 255 0\n"},
      {"off/binary.off", "OFF BINARY\n" + off},
      {"3mf/a.3mf", package_3mf(model_sample)},
      {"3mf/stored.3mf",
       zip_of({{"3D/3dmodel.model", fmt::format("<model unit=\"inch\">{}</model>", model_sample)}},
              false)},
      {"fbx/text.fbx", fbx},
      {"fbx/binary.fbx", to_binary_fbx(fbx, {.deflates = false})},
      {"fbx/deflated.fbx", to_binary_fbx(fbx, {.version = 7700, .is_big_endian = true})},
      {"fbx/old.fbx", old_fbx},
      {"fbx/old_binary.fbx", to_binary_fbx(old_fbx, {.version = 6100})}};
}

}  // namespace spinney::test
