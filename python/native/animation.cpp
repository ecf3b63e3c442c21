// The tracks, events and root motion of one model on a `Stage`.

#include "stage.hpp"

namespace spinney::python {
namespace {

using ClipChoice = std::variant<std::size_t, std::string>;
using Names = std::vector<std::string>;

/// Python has no sequences, only clips, which are the sequences from 1 on.
struct ModelOnStage {
  Stage& stage;
  Entity root;

  template <class Work>
  auto with_model(const Work& work) const {
    return stage.with_scene([&](Scene& scene) {
      if (!scene.contains(root)) throw Error("the node has been removed");
      return work(scene);
    });
  }

  [[nodiscard]] std::size_t sequence_of(const Scene& scene, const ClipChoice& clip) const {
    return sequence_of_clip(scene, root,
                            std::visit([](const auto& name) { return NameOrIndex(name); }, clip));
  }
};

/// Makes a method from a function of the scene, the root, a sequence and further arguments.
template <class Result, class... Arguments>
auto on_clip(Result (*work)(Scene&, Entity, std::size_t, Arguments...)) {
  return [work](const ModelOnStage& model, const ClipChoice& clip, Arguments... arguments) {
    return model.with_model([&](Scene& scene) {
      return work(scene, model.root, model.sequence_of(scene, clip), arguments...);
    });
  };
}

PlayOptions make_play(int mode, double speed, double transition, double weight, int layer,
                      Names include, Names exclude, bool synchronized) {
  return {static_cast<PlayMode>(std::clamp(mode, 0, 2)),
          speed,
          seconds(transition),
          weight,
          layer,
          {std::move(include), std::move(exclude)},
          synchronized};
}

std::size_t play_clip(Scene& scene, Entity root, std::size_t sequence, const PlayOptions& options,
                      bool replaces) {
  (replaces ? animate : add_track)(scene, root, sequence, options);
  return sequence - 1;
}

py::list tracks_of(const ModelOnStage& model) {
  py::list all;
  for (const TrackState& track :
       model.with_model([&](const Scene& scene) { return animation_tracks(scene, model.root); })) {
    if (track.is_fading_out) continue;
    all.append(py::make_tuple(track.sequence - 1, to_text(track.name), track.time.in_seconds(),
                              track.length.in_seconds(), track.speed, track.weight, track.layer,
                              track.has_ended));
  }
  return all;
}

py::list advance_by(const ModelOnStage& model, double elapsed) {
  const std::vector<AnimationEvent> events = model.with_model([&](Scene& scene) {
    advance_animation(scene, model.root, seconds(elapsed));
    const std::span passed = animation_events(scene, model.root);
    return std::vector(passed.begin(), passed.end());
  });
  py::list all;
  for (const AnimationEvent& event : events) {
    all.append(py::make_tuple(static_cast<int>(event.kind), to_text(event.name), event.sequence - 1,
                              event.weight, event.offset.in_seconds()));
  }
  return all;
}

void bind_tracks(py::class_<ModelOnStage>& model) {
  model.def("play", on_clip(play_clip))
      .def("tracks", tracks_of)
      .def("remove", on_clip(+[](Scene& scene, Entity root, std::size_t sequence, double fade) {
             remove_track(scene, root, sequence, seconds(fade));
           }))
      .def("set_weight", on_clip(+[](Scene& scene, Entity root, std::size_t sequence, double weight,
                                     double fade) {
             set_track_weight(scene, root, sequence, weight, seconds(fade));
           }))
      .def("set_speed", on_clip(+[](Scene& scene, Entity root, std::size_t sequence, double speed) {
             set_track_speed(scene, root, sequence, speed);
           }))
      .def("set_time", on_clip(+[](Scene& scene, Entity root, std::size_t sequence, double time) {
             set_track_time(scene, root, sequence, seconds(time));
           }))
      .def("set_mask", on_clip(+[](Scene& scene, Entity root, std::size_t sequence,
                                   const Names& include, const Names& exclude) {
             set_track_mask(scene, root, sequence, {include, exclude});
           }));
}

}  // namespace

void bind_animation(py::module_& module) {
  py::class_<PlayOptions>(module, "Play").def(py::init(&make_play));
  py::class_<ModelOnStage> model(module, "Animation");
  model.def(py::init([](Stage& stage, Entity root) { return ModelOnStage{stage, root}; }),
            py::keep_alive<1, 2>());
  bind_tracks(model);
  using Self = const ModelOnStage&;
  model.def("advance", advance_by)
      .def("clip_number",
           on_clip(+[](Scene&, Entity, std::size_t sequence) { return sequence - 1; }))
      .def("add_event", on_clip(+[](Scene& scene, Entity root, std::size_t sequence, double time,
                                    const std::string& name) {
             add_animation_event(scene, root, sequence, seconds(time), name);
           }))
      .def("set_root_motion",
           [](Self self, const std::string& node, bool vertical, bool turns, bool moves,
              Entity carrier) {
             self.with_model([&](Scene& scene) {
               set_root_motion(scene, self.root, {node, vertical, turns, moves, carrier});
             });
           })
      .def("remove_root_motion",
           [](Self self) {
             self.with_model([&](Scene& scene) { remove_root_motion(scene, self.root); });
           })
      .def("root_motion", [](Self self) {
        const RootMotion motion =
            self.with_model([&](const Scene& scene) { return root_motion(scene, self.root); });
        return std::pair(to_triple(motion.translation), motion.turn.in_degrees());
      });
}

}  // namespace spinney::python
