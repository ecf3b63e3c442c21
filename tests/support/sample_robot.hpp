#pragma once

#include <string_view>

namespace spinney::test {

/// An arm that turns about z at a height of 1, and slides along its own x from 2 on. A flap mimics
/// the turn, and a tab mimics the flap.
inline constexpr std::string_view sample_robot = R"(<?xml version="1.0"?>
<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="tip">
    <visual><geometry><sphere radius="0.25"/></geometry><material name="red"/></visual>
  </link>
  <link name="base">
    <visual><geometry><box size="1 2 0.5"/></geometry></visual>
    <collision><geometry><sphere radius="50"/></geometry></collision>
  </link>
  <link name="arm"/><link name="flap"/><link name="tab"/><link name="wheel"/><link name="cart"/>
  <joint name="tab" type="prismatic">
    <parent link="base"/><child link="tab"/><mimic joint="flap" multiplier="2" offset="1"/>
  </joint>
  <joint name="turn" type="revolute">
    <parent link="base"/><child link="arm"/><origin xyz="0 0 1"/><axis xyz="0 0 2"/>
    <limit lower="-2" upper="2"/>
  </joint>
  <joint name="slide" type="prismatic">
    <parent link="arm"/><child link="tip"/><origin xyz="2 0 0"/><limit lower="0.5" upper="1"/>
  </joint>
  <joint name="flap" type="revolute">
    <parent link="base"/><child link="flap"/><mimic joint="turn" multiplier="-0.5" offset="0.25"/>
  </joint>
  <joint name="spin" type="continuous">
    <parent link="cart"/><child link="wheel"/><limit lower="0" upper="1"/>
    <origin rpy="1.5707963267948966 0 1.5707963267948966"/>
  </joint>
  <joint name="free" type="floating">
    <parent link="base"/><child link="cart"/><origin xyz="0 3 0"/>
  </joint>
</robot>)";

}  // namespace spinney::test
