#include "jobs/film.hpp"

#include <cmath>
#include <utility>

#include "spinney/geometry/shapes.hpp"
#include "spinney/scene/create.hpp"
#include "spinney/scene/measure.hpp"

namespace spinney {
namespace {

Transform inverse_of(const Transform& turn) {
  const Quat back = glm::conjugate(turn.rotation);
  return {glm::dmat3(to_matrix({.rotation = back})) * -turn.translation, back};
}

}  // namespace

Box bounds_of_poses(const Subject& subject, std::size_t count,
                    const std::function<void(std::size_t)>& pose) {
  Box all;
  for (std::size_t i = 0; i < count; ++i) {
    pose(i);
    const Box box = bounds(subject.scene, subject.assets);
    all = {glm::min(all.min, box.min), glm::max(all.max, box.max)};
  }
  return all;
}

Subject box_in_place_of(const Box& box) {
  Subject subject;
  subject.instance.root = subject.scene.create();
  if (box.empty()) return subject;
  create_mesh(subject.scene, subject.assets.geometries.add(make_box()),
              subject.assets.materials.add({}),
              {.transform = {.translation = box.center(), .scale = box.size()},
               .parent = subject.instance.root});
  subject.scene.update();
  return subject;
}

Film::Film(const RenderJob& job, RenderOptions options, Engine& engine, Subject& subject)
    : job_(job), engine_(engine), subject_(subject), options_(std::move(options)) {
  count_frames();
  const bool aims_at_center = job.camera.eye && !job.camera.target;
  Box box;
  if (job.motion.is_turntable || aims_at_center ||
      (plays_ && (job.ground || subject.effect() != nullptr))) {
    box = with_file(job.model.string(), [&] {
      return bounds_of_poses(subject, plays_ ? frame_count_ : 1, [&](std::size_t i) { pose(i); });
    });
  }
  if (!box.empty()) {
    axis_ = job.camera.target.value_or(box.center());
    ground_options_.height = meters(box.min.y);
  }
  options_.camera = camera_for(job, subject, options_.size, axis_);
  if (auto* orbit = std::get_if<Orbit>(&options_.camera)) {
    if (job.ground) orbit->fill = 0.76;  // Room for the shadow.
    options_.camera = with_file(job.model.string(), [&] { return frame_all(*orbit, box); });
  }
}

Film::~Film() { remove_ground(); }

void Film::remove_ground() {
  if (!ground_) return;
  subject_.scene.destroy(std::exchange(ground_, {}));
  subject_.assets = std::move(assets_without_ground_);
}

void Film::count_frames() {
  constexpr Duration usual_turn = 4_s;
  constexpr double max_frames = 100'000;
  const JobMotion& motion = job_.motion;
  if (!is_film(job_)) return;
  plays_ = subject_.has_clip && !(motion.is_turntable && motion.time);
  if (plays_) clip_length_ = subject_.clip_length();
  Duration length = clip_length_ - motion.time.value_or(Duration());
  if (motion.is_turntable) {
    // A whole number of the clip's loops, so that the film loops too.
    length = clip_length_ > Duration()
                 ? clip_length_ * std::ceil(usual_turn.in_seconds() / clip_length_.in_seconds())
                 : usual_turn;
  }
  const double count = std::round(motion.duration.value_or(length).in_seconds() * motion.fps);
  if (count > max_frames) {
    fail(ErrorKind::limit,
         "{}: {} frames are past the limit of {}; give a shorter `motion.duration`",
         subject_name(job_), count, max_frames);
  }
  frame_count_ = static_cast<std::size_t>(std::max(count, 1.0));
}

void Film::pose(std::size_t frame) {
  if (!plays_) return;
  const double time = job_.motion.time.value_or(Duration()).in_seconds() +
                      static_cast<double>(frame) / job_.motion.fps;
  const double length = clip_length_.in_seconds();
  const bool is_stretched = job_.motion.duration && subject_.effect() == nullptr;
  const bool loops = (job_.motion.is_turntable || is_stretched) && length > 0;
  subject_.set_time(seconds(loops ? std::fmod(time, length) : time));
  subject_.scene.update();
}

Transform Film::turn_at(std::size_t frame) const {
  if (!job_.motion.is_turntable) return {};
  const Quat rotation = rotation_about(
      {0, 1, 0}, 360_deg * static_cast<double>(frame) / static_cast<double>(frame_count_));
  return {axis_ - glm::dmat3(to_matrix({.rotation = rotation})) * axis_, rotation};
}

// To frame it, the model turns under a fixed camera. In the pictures it stands still and the camera
// goes round, so that depth, normals and poses are all of one world.
Viewpoint Film::frame_all(const Orbit& orbit, const Box& box) {
  std::optional<Subject> stand_in;
  if (plays_ && subject_.effect() != nullptr) stand_in = box_in_place_of(box);
  Subject& framed = stand_in ? *stand_in : subject_;
  const Entity sun = stand_in ? Entity() : subject_.sun;
  const Transform sun_pose = sun ? subject_.scene.transform(sun) : Transform();
  const auto turn_by = [&](const Transform& turn) {
    framed.scene.set_transform(framed.instance.root, turn);
    if (sun) framed.scene.set_transform(sun, {.rotation = turn.rotation * sun_pose.rotation});
  };
  const auto set_pose = [&](std::size_t i) {
    if (!stand_in) pose(i);
    turn_by(inverse_of(turn_at(i)));
  };
  const Viewpoint viewpoint =
      viewpoint_of_motion(framed.scene, framed.assets, orbit,
                          {.pose_count = frame_count_,
                           .set_pose = set_pose,
                           .size = options_.size,
                           .frames_shadows = job_.ground && options_.shadows});
  turn_by({});
  return viewpoint;
}

RenderOptions Film::prepare_frame(std::size_t frame) {
  pose(frame);
  return with_file(job_.model.string(), [&] {
    if (job_.ground && (plays_ || !ground_)) {
      remove_ground();
      assets_without_ground_ = subject_.assets;
      ground_ = add_ground(engine_, subject_.scene, subject_.assets, ground_options_);
    }
    RenderOptions options = options_;
    Viewpoint viewpoint = viewpoint_of(subject_.scene, subject_.assets, options);
    const Transform turn = turn_at(frame);
    viewpoint.pose.translation = to_matrix(turn) * glm::dvec4(viewpoint.pose.translation, 1);
    viewpoint.pose.rotation = turn.rotation * viewpoint.pose.rotation;
    options.camera = viewpoint;
    return options;
  });
}

}  // namespace spinney
