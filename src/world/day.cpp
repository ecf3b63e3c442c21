// Where the sun is at an hour. The orbit is taken for a circle, which is good to about a degree.

#include <cmath>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "world/setting.hpp"

namespace spinney {
namespace {

void check_hour(double hour) {
  if (!(hour >= 0 && hour <= 24)) fail("the hour is {}, but must be from 0 to 24", hour);
}

void check_ranges(const Day& day) {
  check_hour(day.hour);
  if (day.until && !(*day.until >= day.hour && *day.until <= world::latest_hour)) {
    fail("the day's `until` is {}, but must be from its hour, {}, to {}", *day.until, day.hour,
         world::latest_hour);
  }
  if (const double length = day.duration.in_seconds(); !(length > 0) || !std::isfinite(length)) {
    fail("the day's duration is {} s, but must be finite and above 0", length);
  }
  if (!(std::abs(day.latitude.in_degrees()) <= 90)) {
    fail("the latitude is {} degrees, but must be from -90 to 90", day.latitude.in_degrees());
  }
  if (day.day_of_year < 1 || day.day_of_year > 366) {
    fail("the day of the year is {}, but must be from 1 to 366", day.day_of_year);
  }
  if (!std::isfinite(day.north.in_radians())) fail("the day's north is not finite");
}

}  // namespace

double hour_at(const Day& day, Duration time) {
  check_ranges(day);
  const double hour = day.hour + (day.until.value_or(day.hour) - day.hour) * (time / day.duration);
  if (!std::isfinite(hour)) fail("the time is {} s, which has no hour", time.in_seconds());
  return std::fmod(std::fmod(hour, 24) + 24, 24);
}

DVec3 sun_direction(const Day& day, Duration time) {
  constexpr Angle tilt = 23.44_deg;
  constexpr double days_after_solstice = 10;  // When the year starts.
  const double hour_angle = (hour_at(day, time) - 12) * pi / 12;
  const double season = 2 * pi * (day.day_of_year + days_after_solstice) / 365.25;
  const double declination = std::asin(-std::sin(tilt.in_radians()) * std::cos(season));
  const DVec3 pole = direction_at(day.north, day.latitude);
  const DVec3 east = direction_at(day.north - 90_deg, 0_deg);
  const DVec3 noon = glm::cross(east, pole);
  return pole * std::sin(declination) +
         (noon * std::cos(hour_angle) - east * std::sin(hour_angle)) * std::cos(declination);
}

void set_hour(Setting& setting, double hour) {
  check_hour(hour);
  Day day;
  if (setting.day) day = *setting.day;
  if (day.until) day.until = hour + (*day.until - day.hour);
  day.hour = hour;
  const Sky sky = setting.sky.value_or(Sky());
  setting.day = day;
  setting.sun = setting.sun.value_or(Sunlight());
  setting.sky = Sky{.clouds = sky.clouds, .seed = sky.seed};
}

void world::check_day(const Setting& setting) {
  if (!setting.day) return;
  check_ranges(*setting.day);
  if (!setting.sun || !has_atmosphere(setting)) {
    fail("a setting with a day needs a sun, and a sky that is no gradient");
  }
}

DVec3 world::toward_sun(const Setting& setting, Duration time) {
  check_day(setting);
  if (setting.day) return sun_direction(*setting.day, time);
  const Sunlight sun = setting.sun.value_or(Sunlight());
  if (!std::isfinite(sun.azimuth.in_radians() + sun.elevation.in_radians())) {
    fail("the sun's azimuth and elevation must be finite");
  }
  return direction_at(sun.azimuth, sun.elevation);
}

}  // namespace spinney
