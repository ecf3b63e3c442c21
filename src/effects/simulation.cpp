#include "effects/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "effects/axes.hpp"
#include "effects/colors.hpp"

namespace spinney {

using particles::Inheritance;
using particles::Mover;
using particles::Particle;
using particles::Purpose;

namespace {

constexpr std::int64_t frames_between_checkpoints = 64;

struct VertexCount {
  std::size_t operator()(std::monostate) const { return 0; }
  std::size_t operator()(const particles::Sprite& sprite) const { return sprite.corners.size(); }
  std::size_t operator()(const particles::Ring& ring) const { return 3 * (ring.segments + 1); }
  std::size_t operator()(const particles::Ribbon& ribbon) const { return 2 * ribbon.subdivisions; }
  std::size_t operator()(const particles::Track& track) const { return 3 * track.subdivisions; }
  std::size_t operator()(const std::shared_ptr<const particles::Solid>& solid) const {
    return std::max(solid->vertices.size(), solid->triangles.size() / 2);
  }
};

/// Moves those that have not ended to `to`, which is not after them, and returns their end.
Particle* pack_living(std::span<Particle> run, Particle* to) {
  Particle* const end = run.data() + run.size();
  for (Particle* first = run.data(); first != end;) {
    Particle* const gap = std::ranges::find_if(first, end, &Particle::has_ended);
    to = to == first ? gap : std::copy(first, gap, to);
    first = std::ranges::find_if_not(gap, end, &Particle::has_ended);
  }
  return to;
}

}  // namespace

EffectSimulation::EffectSimulation(const EffectData& data, std::uint64_t seed)
    : data_(data), seed_(seed), target_(data.target), states_(data.emitters.size()) {
  for (std::size_t i = 0; i < states_.size(); ++i) {
    movers_.emplace_back(data.emitters[i]);
    states_[i].vertices = std::visit(VertexCount(), data.emitters[i].appearance.shape);
  }
}

void EffectSimulation::clear() {
  checkpoints_.clear();
  for (EmitterState& state : states_) {
    state.particles.clear();
    state.spawn_states.clear();
    state.ended = 0;
  }
  frame_ = -1;
  particle_count_ = 0;
  litter_count_ = 0;
  vertex_count_ = 0;
  has_reached_limit_ = false;
}

void EffectSimulation::seek(double frames) {
  // Times that were summed in different ways differ in their last bits.
  constexpr double steps_a_frame = 256;
  time_ = std::round(frames * steps_a_frame) / steps_a_frame;
  const auto frame = static_cast<std::int64_t>(std::ceil(time_));
  if (frame_ < 0) start();
  if (frame < frame_) go_back_to(frame);
  while (frame_ < frame && !has_ended()) {
    step();
    if (keeps_checkpoints_ && frame_ % frames_between_checkpoints == 0) keep_checkpoint();
  }
}

void EffectSimulation::go_back_to(std::int64_t frame) {
  keeps_checkpoints_ = frame > frames_between_checkpoints;
  std::erase_if(checkpoints_, [&](const Checkpoint& kept) { return kept.frame > frame; });
  if (checkpoints_.empty()) return start();
  const Checkpoint& last = checkpoints_.back();
  states_ = last.states;
  frame_ = last.frame;
  particle_count_ = last.particle_count;
  litter_count_ = last.litter_count;
  vertex_count_ = last.vertex_count;
  has_reached_limit_ = last.has_reached_limit;
}

void EffectSimulation::keep_checkpoint() {
  if (checkpoints_.size() == 2) checkpoints_.erase(checkpoints_.begin());
  checkpoints_.push_back(
      {states_, frame_, particle_count_, litter_count_, vertex_count_, has_reached_limit_});
}

void EffectSimulation::set_seed(std::uint64_t seed) {
  if (std::exchange(seed_, seed) != seed) replay();
}

void EffectSimulation::set_target(const Vec3& target) {
  if (std::exchange(target_, target) != target) replay();
}

void EffectSimulation::replay() {
  if (frame_ < 0) return;
  clear();
  seek(time_);
}

bool EffectSimulation::has_ended() const {
  return frame_ < 0 || (particle_count_ == 0 && !has_family_left(0, 0));
}

bool EffectSimulation::has_room_for(std::uint32_t emitter) const {
  constexpr std::size_t max_litters = 1'000'000;
  constexpr std::size_t max_vertices = 2'000'000;
  return particle_count_ < Effect::max_particles &&
         litter_count_ + data_.emitters[emitter].children.size() <= max_litters &&
         vertex_count_ + states_[emitter].vertices <= max_vertices;
}

bool EffectSimulation::has_family_left(std::uint32_t emitter, std::size_t particle) const {
  return std::ranges::any_of(data_.emitters[emitter].children, [&](std::uint32_t child) {
    const SpawnState& spawn_state = states_[child].spawn_states[particle];
    return spawn_state.living > 0 || spawn_state.born < data_.emitters[child].schedule.count;
  });
}

void EffectSimulation::start() {
  clear();
  add(0, {.seed = scrambled(seed_)});
  step();
}

// Parents come before their children. One that ends still bears in that frame.
void EffectSimulation::step() {
  states_[0].particles[0].age = static_cast<std::uint32_t>(++frame_);
  for (std::uint32_t emitter = 1; emitter < states_.size(); ++emitter) {
    move(emitter);
    for (std::uint32_t parent = 0; parent < states_[emitter].spawn_states.size(); ++parent) {
      bear(emitter, parent);
    }
  }
  for (std::uint32_t emitter = 1; emitter < states_.size(); ++emitter) remove_ended(emitter);
}

// A run stays in the cache from one short loop to the next, so a step reads memory only once.
void EffectSimulation::move(std::uint32_t emitter) {
  std::vector<Particle>& all = states_[emitter].particles;
  // Children name their parents by number, so those must stay in place until the step's end.
  const bool packs = data_.emitters[emitter].children.empty();
  Particle* packed_end = all.data();
  const auto run_from = [&](std::size_t first) {
    return std::span(all).subspan(first, std::min(Mover::max_run, all.size() - first));
  };
  for (std::size_t first = 0; first < all.size(); first += Mover::max_run) {
    const std::span run = run_from(first);
    grow_older(emitter, run);
    movers_[emitter].apply_forces(target_, run);
    movers_[emitter].place(run, run_from(first + run.size()));
    mark_ended(emitter, run, first);
    if (packs) packed_end = pack_living(run, packed_end);
  }
  if (packs) all.resize(all.size() - states_[emitter].ended);
}

void EffectSimulation::grow_older(std::uint32_t emitter, std::span<Particle> run) const {
  const auto& [above, children, schedule, motion, appearance] = data_.emitters[emitter];
  // The root never moves.
  const bool follows = above != 0 && (motion.location_bond == Inheritance::always ||
                                      motion.rotation_bond == Inheritance::always ||
                                      motion.scale_bond == Inheritance::always);
  for (Particle& particle : run) {
    ++particle.age;
    if (particle.parent == Particle::orphan) continue;
    const Particle& parent = states_[above].particles[particle.parent];
    if (follows) inherit(motion, parent.matrix, particle);
    if (appearance.color_bond == Inheritance::always) {
      particle.inherited_color = handed_down(data_.emitters[above].appearance, parent);
    }
  }
}

void EffectSimulation::mark_ended(std::uint32_t emitter, std::span<Particle> run,
                                  std::size_t first) {
  const auto& [above, children, schedule, motion, appearance] = data_.emitters[emitter];
  EmitterState& state = states_[emitter];
  for (std::size_t i = 0; i < run.size(); ++i) {
    Particle& particle = run[i];
    const bool is_orphan = particle.parent == Particle::orphan;
    particle.has_ended = (schedule.ends_with_life && particle.moment().age > particle.life) ||
                         (schedule.ends_with_parent &&
                          (is_orphan || states_[above].particles[particle.parent].has_ended)) ||
                         (schedule.ends_with_children && !has_family_left(emitter, first + i));
    if (!particle.has_ended) continue;
    ++state.ended;
    if (!is_orphan) --state.spawn_states[particle.parent].living;
  }
}

void EffectSimulation::bear(std::uint32_t emitter, std::uint32_t parent_number) {
  const auto& [above, children, schedule, motion, appearance] = data_.emitters[emitter];
  const Particle& parent = states_[above].particles[parent_number];
  SpawnState& spawn_state = states_[emitter].spawn_states[parent_number];
  while (spawn_state.born < schedule.count && spawn_state.next_birth <= parent.age) {
    if (!has_room_for(emitter)) {
      has_reached_limit_ = true;
      spawn_state.next_birth = parent.age + 1.0;
      return;
    }
    Particle child = {
        .seed = hash_of(parent.seed, emitter, static_cast<std::int64_t>(spawn_state.born)),
        .family = parent.seed,
        .parent = parent_number};
    child.life = std::max(1.0f, std::floor(schedule.life.at(luck_of(child.seed, Purpose::life)).x));
    // Those that fell due between two frames start along the way that their parent came.
    const double share = std::max(0.0, spawn_state.next_birth + 1 - parent.age);
    child.parent_at_birth =
        particles::between(parent.last_matrix, parent.matrix, static_cast<float>(share));
    inherit(motion, parent.matrix, child);
    child.origin = origin_of(motion.origin, child.seed, spawn_state.born);
    movers_[emitter].place({&child, 1});
    child.last_matrix = child.matrix;
    if (appearance.color_bond != Inheritance::never) {
      child.inherited_color = handed_down(data_.emitters[above].appearance, parent);
    }
    add(emitter, child);
    ++particle_count_;
    ++spawn_state.born;
    ++spawn_state.living;
    spawn_state.next_birth +=
        std::max(0.0f, schedule.interval.at(luck_of(child.seed, Purpose::interval)).x);
  }
}

void EffectSimulation::add(std::uint32_t emitter, const Particle& particle) {
  states_[emitter].particles.push_back(particle);
  vertex_count_ += states_[emitter].vertices;
  for (const std::uint32_t child : data_.emitters[emitter].children) {
    const std::uint64_t luck = hash_of(luck_of(particle.seed, Purpose::delay), child);
    states_[child].spawn_states.push_back(
        {.next_birth = data_.emitters[child].schedule.delay.at(luck).x});
    ++litter_count_;
  }
}

void EffectSimulation::remove_ended(std::uint32_t emitter) {
  EmitterState& state = states_[emitter];
  const std::size_t ended = std::exchange(state.ended, 0);
  particle_count_ -= ended;
  vertex_count_ -= ended * state.vertices;
  if (ended == 0 || data_.emitters[emitter].children.empty()) return;  // `move` has packed those.
  renumber_parents(emitter);
  pack_living(state.particles, state.particles.data());
  state.particles.resize(state.particles.size() - ended);
}

void EffectSimulation::renumber_parents(std::uint32_t emitter) {
  const std::vector<Particle>& all = states_[emitter].particles;
  new_numbers_.resize(all.size());
  std::uint32_t kept = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    new_numbers_[i] = all[i].has_ended ? Particle::orphan : kept++;
  }
  for (const std::uint32_t child : data_.emitters[emitter].children) {
    EmitterState& state = states_[child];
    for (Particle& particle : state.particles) {
      if (particle.parent != Particle::orphan) particle.parent = new_numbers_[particle.parent];
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!all[i].has_ended) state.spawn_states[new_numbers_[i]] = state.spawn_states[i];
    }
    state.spawn_states.resize(kept);
    litter_count_ -= all.size() - kept;
  }
}

}  // namespace spinney
