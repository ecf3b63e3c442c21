#pragma once

#include "option_group.hpp"
#include "values.hpp"

// The options for the files beside the picture. They are inline for the reason in
// loading_options.hpp.

namespace spinney::cli {

inline void add_data_options(CLI::App& command, JobOutputs& outputs) {
  const OptionGroup group(command, "Data beside the picture (.npy or .exr, unless it says more)");
  const auto add = [&](Text name, Text kind, Text help, std::filesystem::path& path) {
    group.add(name, kind, help, [&path](Text value) { path = value; });
  };
  add("--radiance", "F", "Linear RGBA, before exposure and tone mapping", outputs.radiance);
  add("--depth", "F", "Metres along the view axis, or a .png of millimetres; 0 for nothing",
      outputs.depth);
  add("--normals", "F", "World-space normals", outputs.normals);
  add("--ids", "F", "An id for each part or instance, also as .png; 0 for nothing", outputs.ids);
  add("--labels", "F", "The class of each pixel, also as .png", outputs.labels);
  add("--triangles", "F", "1 + the triangle's number, also as .png", outputs.triangles);
  add("--barycentrics", "F", "The weights of that triangle's corners", outputs.barycentrics);
  add("--coordinates", "F", "Positions in the space of each id's object", outputs.coordinates);
  add("--base-color", "F", "Linear colour without light (albedo)", outputs.base_color);
  add("--flow", "F", "Optical flow in pixels, also as .flo", outputs.flow);
  add("--occlusion", "F.npy|png", "255 where the flow leads to a hidden point", outputs.occlusion);
  add("--objects", "F.json", "Each id's whole mask, visible share, 2D and 3D boxes and pose",
      outputs.objects);
  add("--meta", "F.json", "The OpenCV camera, the nodes, the ids and the keypoints", outputs.meta);
  add("--transforms", "F.json", "All cameras, as NeRF's transforms.json", outputs.transforms);
  add("--preview", "F.png", "The outputs side by side, in colours for people", outputs.preview);
}

inline void add_label_options(CLI::App& command, RenderJob& job) {
  JobLabels& labels = job.labels;
  const OptionGroup group(command, "Labels");
  group.add("--ids-of", "parts|objects",
            "Each node with meshes (default), or the model and each node with a class",
            [&](Text value) {
              labels.ids_of = static_cast<IdsOf>(parse_choice(value, {"parts", "objects"}));
            });
  group.add("--classes", "NAME=N,...",
            "Labels for nodes and all under them; N alone is for the model",
            [&](Text value) { labels.classes = parse_classes(value); });
  group.add("--keypoints", "NAME@X,Y,Z;...", "Points on nodes or in the world, for --meta",
            [&](Text value) { labels.keypoints = parse_keypoints(value); });
  group.add("--keypoint-radius", "METRES",
            "Surfaces this near to a keypoint do not hide it (default 0)",
            [&](Text value) { labels.keypoint_radius = meters(parse_number(value, 0, 1e9)); });
  group.add("--flow-to", "SECONDS",
            "The moment that flow leads to, either way (default: the next frame)",
            [&](Text value) { job.motion.flow_to = seconds(parse_number(value, -600, 600)); });
  group.add("--preview-of", "NAMES|all",
            "The outputs in --preview (default: those that are written)",
            [&](Text value) { labels.previewed = parse_outputs(value); });
}

}  // namespace spinney::cli
