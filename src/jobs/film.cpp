#include "jobs/film.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/camera_model.hpp"
#include "spinney/geometry/shapes.hpp"
#include "spinney/scene/create.hpp"
#include "spinney/scene/measure.hpp"

namespace spinney {
namespace {

Transform inverse_of(const Transform& turn) {
  const Quat back = glm::conjugate(turn.rotation);
  return {glm::dmat3(to_matrix({.rotation = back})) * -turn.translation, back};
}

Transform turned(const Transform& place, const Transform& turn) {
  return {to_matrix(turn) * glm::dvec4(place.translation, 1), turn.rotation * place.rotation,
          place.scale};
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
  const JobCamera& camera = job.camera;
  const bool aims_at_center =
      (camera.eye || camera.radius || camera.projection == Projection::orthographic) &&
      !camera.target;
  if (job.motion.is_turntable || aims_at_center || (camera.aperture && !camera.focus) ||
      (plays_ && (job.ground || subject.effect() != nullptr))) {
    measure();
  }
  if (!cameras_.empty()) return;
  options_.camera = camera_for(job, subject, options_.size, axis_);
  if (auto* orbit = std::get_if<Orbit>(&options_.camera)) {
    if (job.ground) orbit->fill = 0.76;  // Room for the shadow.
    if (orbit->radius && !orbit->target) orbit->target = center();
    options_.camera = with_file(job.model.string(), [&] { return frame_all(*orbit); });
  }
}

void Film::measure() {
  if (box_) return;
  const Box box = with_file(job_.model.string(), [&] {
    const std::size_t poses = plays_ && subject_.has_clip ? frame_count_ : 1;
    return bounds_of_poses(subject_, poses, [&](std::size_t i) { pose(i); });
  });
  box_ = box;
  const std::optional<DVec3> orbits_target = job_.camera.orbit.value_or(Orbit()).target;
  axis_ =
      job_.camera.target.value_or(orbits_target.value_or(box.empty() ? DVec3(0) : box.center()));
  if (!box.empty()) ground_options_.height = meters(box.min.y);
}

DVec3 Film::center() {
  measure();
  return axis_;
}

Film::~Film() { remove_ground(); }

void Film::remove_ground() {
  if (!ground_) return;
  subject_.scene.destroy(std::exchange(ground_, {}));
  subject_.assets = std::move(assets_without_ground_);
}

Duration Film::length_of_play() const {
  if (!subject_.setting) return subject_.clip_length();
  const std::optional<std::size_t> camera = world_camera_of(job_, subject_);
  return world_length(
      *subject_.setting,
      std::span(subject_.setting->cameras).subspan(camera.value_or(0), camera ? 1 : 0));
}

void Film::count_frames() {
  constexpr Duration usual_turn = 4_s;
  constexpr double max_frames = 100'000;
  const JobMotion& motion = job_.motion;
  has_time_ = subject_.has_clip || is_lively(subject_);
  plays_ = is_played(job_) && has_time_ && !(motion.is_turntable && motion.time);
  if (has_time_) start_ = plays_ ? motion.time.value_or(Duration()) : subject_.time();
  if (plays_) clip_length_ = length_of_play();
  if (!job_.camera.transforms.empty()) {
    cameras_ = load_nerf_cameras(job_.camera.transforms, job_.size);
    frame_count_ = cameras_.size();
  }
  if (!is_film(job_) || !cameras_.empty()) return;
  Duration length = clip_length_ - motion.time.value_or(Duration());
  if (subject_.setting) {
    if (length <= Duration()) length = usual_turn;
  } else if (motion.is_turntable) {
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
  if (plays_) pose_between_frames(static_cast<double>(frame));
}

void Film::pose_between_frames(double frame) {
  if (!has_time_ || (is_film(job_) && !plays_)) return;
  const double time = start_.in_seconds() + frame / job_.motion.fps;
  const double length = clip_length_.in_seconds();
  const bool is_stretched = job_.motion.duration && subject_.effect() == nullptr;
  const bool loops = (job_.motion.is_turntable || is_stretched) && length > 0 && !subject_.setting;
  subject_.set_time(seconds(loops ? time - length * std::floor(time / length) : time));
  subject_.scene.update();
}

Transform Film::turn_at(double frame) const {
  if (!job_.motion.is_turntable) return {};
  const Quat rotation =
      rotation_about({0, 1, 0}, 360_deg * frame / static_cast<double>(frame_count_));
  return {axis_ - glm::dmat3(to_matrix({.rotation = rotation})) * axis_, rotation};
}

// To frame it, the model turns under a fixed camera. In the pictures it stands still and the camera
// goes round, so that depth, normals and poses are all of one world.
Viewpoint Film::frame_all(const Orbit& orbit) {
  std::optional<Subject> stand_in;
  if (plays_ && subject_.effect() != nullptr) stand_in = box_in_place_of(box_.value_or(Box()));
  Subject& framed = stand_in ? *stand_in : subject_;
  const Entity sun = stand_in ? Entity() : subject_.sun;
  const Transform sun_pose = sun ? subject_.scene.transform(sun) : Transform();
  const Transform root = framed.scene.transform(framed.instance.root);
  const auto turn_by = [&](const Transform& turn) {
    framed.scene.set_transform(framed.instance.root, turned(root, turn));
    if (sun) framed.scene.set_transform(sun, {.rotation = turn.rotation * sun_pose.rotation});
  };
  const auto set_pose = [&](std::size_t i) {
    if (!stand_in) pose(i);
    turn_by(inverse_of(turn_at(static_cast<double>(i))));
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

const NerfFrame* Film::listed_camera_at(double frame) const {
  if (cameras_.empty()) return nullptr;
  const double last = static_cast<double>(cameras_.size()) - 1;
  return &cameras_[static_cast<std::size_t>(std::clamp(std::round(frame), 0.0, last))];
}

Viewpoint Film::viewpoint_at(double frame) const {
  if (const NerfFrame* listed = listed_camera_at(frame)) return listed->viewpoint;
  RenderOptions options = options_;
  if (world_camera_of(job_, subject_)) {
    options.camera = camera_for(job_, subject_, options.size, axis_);  // It may be on a path.
  }
  Viewpoint viewpoint = with_file(
      job_.model.string(), [&] { return viewpoint_of(subject_.scene, subject_.assets, options); });
  viewpoint.pose = turned(viewpoint.pose, turn_at(frame));
  return with_lens(job_.camera, viewpoint, options_.size);
}

DepthOfField Film::depth_of_field_for(const Viewpoint& viewpoint, Length aperture) {
  if (std::holds_alternative<Orthographic>(viewpoint.camera.lens)) {
    fail("`camera.aperture`: an orthographic camera has no depth of field");
  }
  if (job_.camera.focus) return {aperture, *job_.camera.focus};
  const double depth =
      CameraModel(viewpoint, options_.size).depth_of(axis_ - viewpoint.pose.translation);
  if (!(depth > 0)) {
    fail("`camera.aperture` needs `camera.focus`, since the model's centre is not ahead");
  }
  return {aperture, meters(depth)};
}

RenderOptions Film::prepare_frame(std::size_t frame) {
  pose(frame);
  if (job_.ground && (plays_ || !ground_)) {
    remove_ground();
    assets_without_ground_ = subject_.assets;
    ground_ = with_file(job_.model.string(), [&] {
      return add_ground(engine_, subject_.scene, subject_.assets, ground_options_);
    });
  }
  const auto now = static_cast<double>(frame);
  const Viewpoint viewpoint = viewpoint_at(now);
  RenderOptions options = options_;
  options.camera = viewpoint;
  if (plays_) options.environment = sky_for(job_, subject_).value_or(options.environment);
  if (const NerfFrame* listed = listed_camera_at(now)) options.size = listed->size;
  if (job_.camera.aperture) {
    options.depth_of_field = depth_of_field_for(viewpoint, *job_.camera.aperture);
  }
  if (job_.motion.shutter > 0) {
    options.shutter = [this, now](double moment) {
      pose_between_frames(now + moment * job_.motion.shutter);
      return viewpoint_at(now + moment * job_.motion.shutter);
    };
  }
  return options;
}

std::size_t Film::frames_at_once() const {
  constexpr std::size_t most_pixels = std::size_t{32} * 256 * 256;
  std::size_t area = options_.size.area();
  for (const NerfFrame& listed : cameras_) area = std::max(area, listed.size.area());
  if (plays_ || job_.motion.shutter > 0 || job_.quality != Quality::fast ||
      area > most_pixels / 8) {
    return 1;
  }
  return std::min({frame_count_, most_pixels / area, std::size_t{64}});
}

void Film::draw(std::size_t first, std::span<const RenderOptions> frames,
                const std::vector<Output>& outputs, std::span<Rendering> renderings) {
  std::vector<RenderRequest> requests;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    auto& [options, buffers] = requests.emplace_back(
        RenderRequest{frames[i], renderings[i].buffers_for(frames[i].size, outputs)});
    if (!buffers.flow.empty() || !buffers.occlusion.empty()) {
      options.flow_to = snapshot_for(first + i);
    }
  }
  with_file(job_.model.string(),
            [&] { engine_.render_into(subject_.scene, subject_.assets, requests); });
}

Snapshot Film::snapshot_for(std::size_t frame) {
  const JobMotion& motion = job_.motion;
  const double then =
      static_cast<double>(frame) + (motion.flow_to ? motion.flow_to->in_seconds() * motion.fps : 1);
  pose_between_frames(then);
  RenderOptions options = options_;
  options.camera = viewpoint_at(then);
  if (const NerfFrame* listed = listed_camera_at(then)) options.size = listed->size;
  const Snapshot snapshot = with_file(job_.model.string(), [&] {
    return engine_.snapshot(subject_.scene, subject_.assets, options);
  });
  pose_between_frames(static_cast<double>(frame));
  return snapshot;
}

}  // namespace spinney
