#include "formats/fbx/curve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/affine.hpp"
#include "core/load_guard.hpp"

namespace spinney::fbx {
namespace {

/// Of KeyAttrFlags. One bit means two things, by the kind of segment.
namespace key_flag {
constexpr std::uint32_t constant = 0x2;
constexpr std::uint32_t cubic = 0x8;
constexpr std::uint32_t takes_next = 0x100;
constexpr std::uint32_t automatic = 0x100;
constexpr std::uint32_t tcb = 0x200;
constexpr std::uint32_t level_if_held = 0x1000;
constexpr std::uint32_t clamped = 0x4000;
constexpr std::uint32_t weighted_start = 0x1000000;
constexpr std::uint32_t weighted_end = 0x2000000;
}  // namespace key_flag

std::uint32_t to_bits(double number) {
  return std::abs(number) < 0x1p32 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(number))
                                   : 0;
}

double bezier(double first, double second, double third, double fourth, double t) {
  const double u = 1 - t;
  return u * u * (u * first + 3 * t * second) + t * t * (3 * u * third + t * fourth);
}

/// Where a Bézier whose handles have these weights has come this share of its time.
double parameter_at(double share, const Vec2& weights) {
  if (std::abs(weights.x - 1.0 / 3) + std::abs(weights.y - 1.0 / 3) < 1e-3) return share;
  double t = 0.5;
  for (int halving = 2; halving < 24; ++halving) {
    t += std::ldexp(bezier(0, weights.x, 1 - weights.y, 1, t) < share ? 1 : -1, -halving);
  }
  return t;
}

}  // namespace

Curve::Curve(const Objects& objects, const Record& record) {
  const Document& document = objects.document;
  record["Key"] ? read_list(document, record) : read_arrays(document, record);
  double last = -INFINITY;
  std::erase_if(keys_, [&](const Key& key) {
    if (!(key.time > last) || !is_finite(Vec2(key.time, key.value))) return true;
    last = key.time;
    return false;
  });
  claim_memory(static_cast<double>(keys_.size() * sizeof(Key)));
  for (Key& key : keys_) {
    key.time /= objects.ticks_a_second;
    if (!is_finite(key.slopes)) key.slopes = Vec3(0);
    key.weights = is_finite(key.weights) ? glm::clamp(key.weights, 0.0f, 1.0f) : Key().weights;
  }
  compute_slopes();
  for (const auto& [name, own] :
       {std::pair("Pre-Extrapolation", &before_), {"Post-Extrapolation", &after_}}) {
    const double letter = document.value_of(record[name]["Type"]).number;
    const double repeats = document.value_of(record[name]["Repetition"]).number;
    for (const char mode : {'R', 'M', 'K', 'A'}) {
      if (letter == mode && keys_.size() > 1) *own = {mode, repeats >= 0 ? repeats : INFINITY};
    }
  }
}

/// Runs of keys share their flags and four floats: two slopes, two packed weights, and velocities.
void Curve::read_arrays(const Document& document, const Record& record) {
  const std::vector<double> times = document.numbers_of(record["KeyTime"]);
  const std::vector<double> values = document.numbers_of(record["KeyValueFloat"]);
  if (times.size() != values.size()) {
    document.fail_at(record, "its times and values differ in count");
  }
  const std::vector<double> flags = document.numbers_of(record["KeyAttrFlags"]);
  const std::vector<double> data = document.numbers_of(record["KeyAttrDataFloat"]);
  const std::vector<double> run_lengths = document.numbers_of(record["KeyAttrRefCount"]);
  const bool are_bits = !document.is_binary() && document.version() >= 7200;
  const auto float_at = [&](std::size_t i) {
    return are_bits ? std::bit_cast<float>(to_bits(data[i])) : static_cast<float>(data[i]);
  };
  keys_.resize(times.size());
  std::size_t next = 0;
  for (std::size_t run = 0; run < std::min({flags.size(), data.size() / 4, run_lengths.size()});
       ++run) {
    const std::uint32_t bits = to_bits(flags[run]);
    Key key = {.slopes = {float_at(4 * run), float_at(4 * run + 1), float_at(4 * run + 2)}};
    if ((bits & key_flag::constant) != 0) {
      key.segment = (bits & key_flag::takes_next) != 0 ? Segment::jump : Segment::hold;
    } else if ((bits & key_flag::cubic) != 0) {
      key.segment = Segment::cubic;
      if ((bits & key_flag::automatic) != 0) {
        key.tangent =
            (bits & key_flag::level_if_held) != 0 ? Tangent::level_if_held : Tangent::smooth;
        if ((bits & key_flag::clamped) != 0) key.tangent = Tangent::clamped;
      }
      if ((bits & key_flag::tcb) != 0) key.tangent = Tangent::tcb;
      const auto weights = std::bit_cast<std::array<std::uint16_t, 2>>(float_at(4 * run + 2));
      if ((bits & key_flag::weighted_start) != 0) key.weights.x = weights[0] / 9999.0f;
      if ((bits & key_flag::weighted_end) != 0) key.weights.y = weights[1] / 9999.0f;
    }
    for (std::size_t left = to_bits(run_lengths[run]); left > 0 && next < keys_.size(); --left) {
      keys_[next++] = key;
    }
  }
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    keys_[i].time = times[i];
    keys_[i].value = values[i];
  }
}

/// A key is a time, a value, and letters that each say what follows them.
void Curve::read_list(const Document& document, const Record& record) {
  const std::vector<double> list = document.numbers_of(record["Key"]);
  std::size_t next = 0;
  const auto take = [&] {
    if (next == list.size()) document.fail_at(record, "its last key is truncated");
    return list[next++];
  };
  const auto is_at_any_of = [&](std::string_view letters) {
    return next < list.size() &&
           std::ranges::any_of(letters, [&](char letter) { return list[next] == letter; });
  };
  while (next < list.size()) {
    Key& key = keys_.emplace_back();
    key.time = take();
    key.value = take();
    if (!is_at_any_of("CLU")) document.fail_at(record, "a key is of an unknown kind");
    const double kind = take();
    if (kind == 'C') {
      key.segment = is_at_any_of("sn") && take() == 'n' ? Segment::jump : Segment::hold;
    }
    if (kind != 'U') continue;
    key.segment = Segment::cubic;
    const double mode = take();
    const int count = mode == 't' ? 3 : (mode == 'd' ? 1 : (mode == 'a' ? 0 : 2));
    for (int i = 0; i < count; ++i) key.slopes[i] = static_cast<float>(take());
    if (mode != 's' && mode != 'b') key.tangent = mode == 't' ? Tangent::tcb : Tangent::clamped;
    // No key after the first is as early as these letters' codes.
    while (is_at_any_of("nalrcd")) {
      const double which = take();
      if (which == 'a' || which == 'r') key.weights.x = static_cast<float>(take());
      if (which == 'a' || which == 'l') key.weights.y = static_cast<float>(take());
    }
  }
}

/// For the keys that do not state theirs. Kochanek and Bartels, "Interpolating Splines with Local
/// Tension, Continuity, and Bias Control", 1984; the clamp is Fritsch and Carlson's.
void Curve::compute_slopes() {
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    Key& key = keys_[i];
    const Key& before = keys_[i - (i > 0 ? 1 : 0)];
    const Key& after = keys_[std::min(i + 1, keys_.size() - 1)];
    if (key.tangent == Tangent::stated || &before == &after) continue;
    const double span = after.time - before.time;
    const glm::dvec2 rises(key.value - before.value, after.value - key.value);
    const bool is_held = (i > 0 && rises.x == 0) || (&after != &key && rises.y == 0);
    glm::dvec2 slopes((rises.x + rises.y) / span);
    if (key.tangent == Tangent::tcb) {
      const DVec3 own = key.slopes;
      const glm::dvec2 biased = rises * glm::dvec2(1 + own.z, 1 - own.z) * (1 - own.x) / span;
      slopes = {glm::dot(biased, {1 - own.y, 1 + own.y}), glm::dot(biased, {1 + own.y, 1 - own.y})};
    } else if ((key.tangent == Tangent::clamped && rises.x * rises.y <= 0) ||
               (key.tangent == Tangent::level_if_held && is_held)) {
      slopes = {0, 0};
    } else if (key.tangent == Tangent::clamped) {
      const double steepest = 3 * std::min(std::abs(rises.x) / (key.time - before.time),
                                           std::abs(rises.y) / (after.time - key.time));
      slopes = glm::clamp(slopes, -steepest, steepest);
    }
    if (i > 0) keys_[i - 1].slopes.y = static_cast<float>(slopes.x);
    key.slopes.x = static_cast<float>(slopes.y);
  }
}

double Curve::between_keys(double time) const {
  const auto after = std::ranges::upper_bound(keys_, time, {}, &Key::time);
  if (after == keys_.begin()) return after->value;
  const Key& key = after[-1];
  if (after == keys_.end() || key.segment == Segment::hold || time == key.time) return key.value;
  if (key.segment == Segment::jump) return after->value;
  const double length = after->time - key.time;
  const double share = (time - key.time) / length;
  if (key.segment == Segment::line) return std::lerp(key.value, after->value, share);
  return bezier(key.value, key.value + key.slopes.x * key.weights.x * length,
                after->value - key.slopes.y * key.weights.y * length, after->value,
                parameter_at(share, key.weights));
}

double Curve::at(double time) const {
  const bool is_early = time < first_time();
  const auto [mode, repeats] = is_early ? before_ : after_;
  if (mode == 'C' || (!is_early && time <= last_time())) return between_keys(time);
  const double period = last_time() - first_time();
  if (mode == 'K') {
    const double edge = is_early ? first_time() : last_time();
    const double step = (is_early ? 1e-5 : -1e-5) * period;
    return between_keys(edge) +
           (between_keys(edge + step) - between_keys(edge)) / step * (time - edge);
  }
  const double phase = std::clamp((time - first_time()) / period, -repeats, repeats + 1);
  const double cycle = is_early ? std::floor(phase) : std::ceil(phase) - 1;
  const bool runs_back = mode == 'M' && std::fmod(cycle, 2) != 0;
  return between_keys(first_time() + period * (runs_back ? 1 - (phase - cycle) : phase - cycle)) +
         (mode == 'A' ? cycle * (keys_.back().value - keys_.front().value) : 0);
}

void Curve::add_times(double start, double end, std::vector<double>& times) const {
  constexpr double step_time = 1e-4;
  const auto add = [&](double time) {
    if (time > start && time < end) times.push_back(time);
  };
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    add(keys_[i].time);
    if (i + 1 == keys_.size() || keys_[i].value == keys_[i + 1].value) continue;
    if (keys_[i].segment == Segment::hold) add(keys_[i + 1].time - step_time);
    if (keys_[i].segment == Segment::jump) add(keys_[i].time + step_time);
  }
  if (!goes_on()) return;
  constexpr double rate = 120;  // A multiple of the usual frame rates.
  check_memory((end - start) * rate * 16 * sizeof(double));
  for (std::int64_t i = 1; static_cast<double>(i) < (end - start) * rate; ++i) {
    add(start + static_cast<double>(i) / rate);
  }
}

}  // namespace spinney::fbx
