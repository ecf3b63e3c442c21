#include "scene/playback/sequences.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace spinney::playback {

void Sequences::add_clip(const std::string& name, Duration length) {
  const std::size_t clip = clip_names_.size();
  Sequence& all = sequences_[0];
  all.segments.push_back({clip, clip == 0 ? Duration() : all.length + frames(1)});
  all.length = all.segments.back().start + length;

  clip_names_.push_back(name);
  clip_sequences_.push_back(sequences_.size());
  sequences_.push_back({{{clip, {}}}, length});
  names_.push_back(name);
}

std::size_t Sequences::cut(std::size_t sequence, Duration first, Duration last) {
  Sequence part = sequences_[sequence];
  if (!(first >= Duration() && last >= first && last <= part.length + slack)) {
    fail("frames {:g} to {:g} do not lie within sequence {}, which ends at frame {:g}",
         first.in_frames(), last.in_frames(), sequence, part.length.in_frames());
  }
  for (Segment& segment : part.segments) segment.start = segment.start - first;
  part.length = last - first;
  sequences_.push_back(std::move(part));
  names_.emplace_back();
  return sequences_.size() - 1;
}

Sequences::Moment Sequences::moment_at(std::size_t sequence, Duration time) const {
  const std::vector<Segment>& segments = sequences_[sequence].segments;
  const Segment& segment =
      *std::prev(std::ranges::upper_bound(segments, time + slack, {}, &Segment::start));
  return {segment.clip, (time - segment.start).in_seconds()};
}

}  // namespace spinney::playback
