#pragma once

#include <compare>
#include <numbers>

namespace spinney {

/// A distance. A bare number does not convert to one: write `2.5_m` or `meters(x)`.
class Length {
 public:
  constexpr Length() = default;

  [[nodiscard]] constexpr double in_meters() const { return meters_; }

  constexpr auto operator<=>(const Length&) const = default;
  constexpr Length operator-() const { return Length(-meters_); }
  constexpr Length operator+(Length other) const { return Length(meters_ + other.meters_); }
  constexpr Length operator-(Length other) const { return Length(meters_ - other.meters_); }
  constexpr Length operator*(double factor) const { return Length(meters_ * factor); }
  constexpr Length operator/(double divisor) const { return Length(meters_ / divisor); }
  constexpr double operator/(Length other) const { return meters_ / other.meters_; }
  constexpr Length& operator+=(Length other) { return *this = *this + other; }
  constexpr Length& operator-=(Length other) { return *this = *this - other; }
  friend constexpr Length operator*(double factor, Length length) { return length * factor; }

 private:
  friend constexpr Length meters(double count);
  constexpr explicit Length(double count) : meters_(count) {}

  double meters_ = 0;
};

[[nodiscard]] constexpr Length meters(double count) { return Length(count); }

/// An angle. A bare number does not convert to one: write `30_deg`, `degrees(x)` or `radians(x)`.
class Angle {
 public:
  constexpr Angle() = default;

  [[nodiscard]] constexpr double in_radians() const { return radians_; }
  [[nodiscard]] constexpr double in_degrees() const { return radians_ / std::numbers::pi * 180; }

  constexpr auto operator<=>(const Angle&) const = default;
  constexpr Angle operator-() const { return Angle(-radians_); }
  constexpr Angle operator+(Angle other) const { return Angle(radians_ + other.radians_); }
  constexpr Angle operator-(Angle other) const { return Angle(radians_ - other.radians_); }
  constexpr Angle operator*(double factor) const { return Angle(radians_ * factor); }
  constexpr Angle operator/(double divisor) const { return Angle(radians_ / divisor); }
  constexpr double operator/(Angle other) const { return radians_ / other.radians_; }
  constexpr Angle& operator+=(Angle other) { return *this = *this + other; }
  constexpr Angle& operator-=(Angle other) { return *this = *this - other; }
  friend constexpr Angle operator*(double factor, Angle angle) { return angle * factor; }

 private:
  friend constexpr Angle radians(double count);
  constexpr explicit Angle(double count) : radians_(count) {}

  double radians_ = 0;
};

[[nodiscard]] constexpr Angle radians(double count) { return Angle(count); }
[[nodiscard]] constexpr Angle degrees(double count) {
  return radians(count / 180 * std::numbers::pi);
}

/// A span of time. A bare number does not convert to one: write `1.5_s`, `seconds(x)`, or
/// `frames(n)` at 60 a second.
class Duration {
 public:
  static constexpr double frames_per_second = 60;

  constexpr Duration() = default;

  [[nodiscard]] constexpr double in_seconds() const { return seconds_; }
  [[nodiscard]] constexpr double in_frames() const { return seconds_ * frames_per_second; }

  constexpr auto operator<=>(const Duration&) const = default;
  constexpr Duration operator-() const { return Duration(-seconds_); }
  constexpr Duration operator+(Duration other) const { return Duration(seconds_ + other.seconds_); }
  constexpr Duration operator-(Duration other) const { return Duration(seconds_ - other.seconds_); }
  constexpr Duration operator*(double factor) const { return Duration(seconds_ * factor); }
  constexpr Duration operator/(double divisor) const { return Duration(seconds_ / divisor); }
  constexpr double operator/(Duration other) const { return seconds_ / other.seconds_; }
  constexpr Duration& operator+=(Duration other) { return *this = *this + other; }
  constexpr Duration& operator-=(Duration other) { return *this = *this - other; }
  friend constexpr Duration operator*(double factor, Duration time) { return time * factor; }

 private:
  friend constexpr Duration seconds(double count);
  constexpr explicit Duration(double count) : seconds_(count) {}

  double seconds_ = 0;
};

[[nodiscard]] constexpr Duration seconds(double count) { return Duration(count); }
[[nodiscard]] constexpr Duration frames(double count) {
  return seconds(count / Duration::frames_per_second);
}

inline namespace literals {

constexpr Length operator""_m(long double count) { return meters(static_cast<double>(count)); }
constexpr Length operator""_m(unsigned long long count) {
  return meters(static_cast<double>(count));
}
constexpr Length operator""_cm(long double count) { return operator""_m(count) / 100; }
constexpr Length operator""_cm(unsigned long long count) { return operator""_m(count) / 100; }
constexpr Length operator""_mm(long double count) { return operator""_m(count) / 1000; }
constexpr Length operator""_mm(unsigned long long count) { return operator""_m(count) / 1000; }
constexpr Angle operator""_deg(long double count) { return degrees(static_cast<double>(count)); }
constexpr Angle operator""_deg(unsigned long long count) {
  return degrees(static_cast<double>(count));
}
constexpr Duration operator""_s(long double count) { return seconds(static_cast<double>(count)); }
constexpr Duration operator""_s(unsigned long long count) {
  return seconds(static_cast<double>(count));
}

}  // namespace literals
}  // namespace spinney
