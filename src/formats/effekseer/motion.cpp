#include <algorithm>
#include <climits>
#include <cmath>

#include "core/affine.hpp"
#include "effects/axes.hpp"
#include "formats/effekseer/reader.hpp"

namespace spinney::efk {
namespace {

using particles::Inheritance;
using particles::Motion;
using particles::Origin;
using particles::Quantity;

/// The three kinds that location, rotation and scale share. `name` is that of the value itself.
Quantity read_plain_kind(Element values, const std::string& name, const Layout& layout) {
  switch (values["Type"].choice()) {
    case 0: return read_steady(values["Fixed"][name], layout);
    case 1: return read_accelerated(values["PVA"], name, layout);
    case 2: return read_eased(values["Easing"], layout);
    default: return read_steady(Element(), layout);
  }
}

Quantity read_location(Element values, double version) {
  return values["Type"].choice() == 3
             ? read_curved(values["LocationFCurve/FCurve"], triple, version)
             : read_plain_kind(values, "Location", triple);
}

void read_rotation(Element values, double version, Motion& motion) {
  constexpr Layout up = {"XYZ", {0, 1, 0, 0}};
  switch (values["Type"].choice()) {
    case 3:
      motion.axis = read_range(values["AxisPVA/Axis"], up);
      motion.rotation = read_accelerated(values["AxisPVA"], "Rotation", single);
      break;
    case 4:
      motion.axis = read_range(values["AxisEasing/Axis"], up);
      motion.rotation = read_eased(values["AxisEasing/Easing"], single);
      break;
    case 5: motion.rotation = read_curved(values["RotationFCurve/FCurve"], triple, version); break;
    default: motion.rotation = read_plain_kind(values, "Rotation", triple);
  }
}

void read_scale(Element values, double version, Motion& motion) {
  constexpr Layout one = {"", Vec4(1)};
  constexpr Layout ones = {"XYZ", Vec4(1)};
  const int type = values["Type"].choice_up_to(6);
  motion.has_one_scale = type == 3 || type == 4 || type == 6;
  switch (type) {
    case 3: motion.scale = read_accelerated(values["SinglePVA"], "Scale", one); break;
    case 4: motion.scale = read_eased(values["SingleEasing"], one); break;
    case 5: motion.scale = read_curved(values["FCurve/FCurve"], ones, version); break;
    case 6: motion.scale = read_curved(values["SingleFCurve"], one, version); break;
    default: motion.scale = read_plain_kind(values, "Scale", ones);
  }
}

Origin read_origin(Element values) {
  Origin origin = {.turns_particles = values["EffectsRotation"].flag()};
  const auto read_places = [&](Element shape) {
    origin.places = static_cast<std::uint32_t>(shape["Division"].whole(8, 1, INT_MAX));
    origin.order = static_cast<Origin::Order>(shape["Type"].choice_up_to(2));
  };
  const int type = values["Type"].choice();
  if (type == 0) {
    origin.from = read_range(values["Point/Location"], triple);
  } else if (const Element sphere = values["Sphere"]; type == 1) {
    origin.shape = Origin::Shape::sphere;
    origin.radius = read_range(sphere["Radius"], single);
    origin.from = read_range(sphere["RotationX"], single);
    origin.to = read_range(sphere["RotationY"], single);
  } else if (const Element circle = values["Circle"]; type == 3) {
    origin.shape = Origin::Shape::circle;
    origin.radius = read_range(circle["Radius"], single);
    origin.from = read_range(circle["AngleStart"], single);
    origin.to = read_range(circle["AngleEnd"], {"", Vec4(360)});
    origin.noise = read_range(circle["AngleNoize"], single);
    origin.axis = circle["AxisDirection"].choice_up_to(2, 2);
    read_places(circle);
  } else if (const Element line = values["Line"]; type == 4) {
    origin.shape = Origin::Shape::line;
    origin.from = read_range(line["PositionStart"], triple);
    origin.to = read_range(line["PositionEnd"], triple);
    origin.noise = read_range(line["PositionNoize"], single);
    read_places(line);
  }
  return origin;
}

particles::Attraction read_attraction(Element values, float force) {
  return {force, values["Control"].number(1), values["MinRange"].number(),
          values["MaxRange"].number()};
}

/// The noise is our own. Its speed is about the field's strength, and its eddies about its scale.
void add_turbulence(Element field, double version, Motion& motion) {
  constexpr int waves_an_octave = 8;
  const Element values = field["Turbulence"];
  const float strength =
      version < 1.6 ? values["Strength"].number(0.1f) : field["Power"].number(1) / 10;
  float radians_a_metre = pi_f / std::max(values["FieldScale"].number(4), 1e-3f);
  float swing = strength * std::sqrt(2.0f / waves_an_octave);
  Random random(static_cast<std::uint64_t>(values["Seed"].whole(1, 0, INT_MAX)));
  for (int octave = values["Octave"].whole(1, 1, 4); octave > 0; --octave) {
    for (int wave = 0; wave < waves_an_octave; ++wave) {
      const Vec3 along = glm::normalize(random.in_ball());
      const Vec3 across = glm::normalize(glm::cross(along, Vec3(random.in_ball())));
      motion.turbulence.push_back(
          {along * radians_a_metre, across * swing, static_cast<float>(random.between(0, 2 * pi))});
    }
    radians_a_metre *= 2;
    swing /= 2;
  }
}

void read_forces(Element values, double version, Motion& motion) {
  if (const int type = values["Type"].choice_up_to(2); type == 1) {
    motion.gravity = read_numbers(values["Gravity/Gravity"], triple);
  } else if (type == 2) {
    motion.attraction =
        read_attraction(values["AttractiveForce"], values["AttractiveForce/Force"].number());
  }
  for (const char number : {'1', '2', '3', '4'}) {
    const Element field = values[std::string("LocalForceField") + number];
    const int type = field["Type"].choice();
    if (type == 1) add_turbulence(field, version, motion);
    if (type == 8) {
      motion.gravity += particles::turn_by(read_numbers(field["Rotation"], triple)) *
                        Vec3(read_numbers(field["Gravity/Gravity"], triple));
    }
    if (type == 9) {
      motion.attraction = read_attraction(field["AttractiveForce"], field["Power"].number(1));
    }
  }
}

}  // namespace

particles::Schedule read_schedule(Element node) {
  const Element values = node["CommonValues"];
  const auto of_births = [&](const std::string& name) {
    return values["Generation"][name].or_else(values[name]);
  };
  const auto ends = [&](const std::string& when, bool otherwise) {
    return values["Removal"][when].or_else(values["Remove" + when]).flag(otherwise);
  };
  const Element count = values["MaxGeneration"];
  const int most = (count.text().empty() ? count["Value"] : count).whole(1, 0, INT_MAX);
  return {.count = count["Infinite"].flag() ? particles::Schedule::endless
                                            : static_cast<std::uint64_t>(most),
          .delay = read_range(of_births("GenerationTimeOffset"), single),
          .interval = read_range(of_births("GenerationTime"), {"", Vec4(1)}),
          .life = read_range(values["Life"], {"", Vec4(100)}),
          .ends_with_life = ends("WhenLifeIsExtinct", true),
          .ends_with_parent = ends("WhenParentIsRemoved", false),
          .ends_with_children = ends("WhenAllChildrenAreRemoved", false)};
}

// Particles live in the root's space, so to follow only the root is to follow nothing. The last two
// are the first two, with steering.
Inheritance read_bond(Element bond, Inheritance otherwise) {
  constexpr std::array bonds = {Inheritance::never, Inheritance::at_birth, Inheritance::always,
                                Inheritance::never, Inheritance::never,    Inheritance::at_birth};
  return bond ? bonds.at(static_cast<std::size_t>(bond.choice_up_to(5))) : otherwise;
}

Motion read_motion(Element node, double version) {
  const Element common = node["CommonValues"];
  Motion motion = {.location_bond = read_bond(common["LocationEffectType"], Inheritance::always),
                   .rotation_bond = read_bond(common["RotationEffectType"], Inheritance::always),
                   .scale_bond = read_bond(common["ScaleEffectType"], Inheritance::always),
                   .origin = read_origin(node["GenerationLocationValues"]),
                   .location = read_location(node["LocationValues"], version)};
  read_rotation(node["RotationValues"], version, motion);
  read_scale(node["ScalingValues"], version, motion);
  read_forces(node["LocationAbsValues"], version, motion);
  return motion;
}

}  // namespace spinney::efk
