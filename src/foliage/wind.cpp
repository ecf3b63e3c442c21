// The part of `Field` that keeps the wind.

#include <cmath>

#include "core/fail.hpp"
#include "foliage/field_data.hpp"

namespace spinney {

const Wind& Field::wind() const { return data_->wind; }

void Field::set_wind(const Wind& wind) {
  if (!std::isfinite(wind.direction.in_radians())) {
    fail("Field::set_wind: the direction is not finite");
  }
  if (!(wind.strength >= 0 && wind.strength <= 40)) {
    fail("Field::set_wind: strength is {} m/s, but must be from 0 to 40", wind.strength);
  }
  if (!(wind.gusts >= 0 && wind.gusts <= 1)) {
    fail("Field::set_wind: gusts is {}, but must be from 0 to 1", wind.gusts);
  }
  data_->wind = wind;
}

Duration Field::time() const { return data_->time; }

void Field::set_time(Duration time) {
  if (!std::isfinite(time.in_seconds())) fail("Field::set_time: the time is not finite");
  data_->time = time;
}

}  // namespace spinney
