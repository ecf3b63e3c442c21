<?xml version="1.0"?>
<robot name="arm">
  <material name="steel"><color rgba="0.6 0.62 0.66 1"/></material>
  <material name="paint"><color rgba="1 0.55 0.15 1"/></material>
  <link name="base">
    <visual><origin xyz="0 0 0.04"/><geometry><cylinder radius="0.15" length="0.08"/></geometry><material name="steel"/></visual>
  </link>
  <link name="upper_arm">
    <visual><origin xyz="0 0 0.2"/><geometry><box size="0.08 0.08 0.4"/></geometry><material name="paint"/></visual>
  </link>
  <link name="forearm">
    <visual><geometry><sphere radius="0.06"/></geometry><material name="steel"/></visual>
    <visual><origin xyz="0 0 0.15"/><geometry><box size="0.06 0.06 0.3"/></geometry><material name="paint"/></visual>
  </link>
  <link name="left_finger">
    <visual><origin xyz="0 0 0.05"/><geometry><box size="0.03 0.012 0.1"/></geometry><material name="steel"/></visual>
  </link>
  <link name="right_finger">
    <visual><origin xyz="0 0 0.05"/><geometry><box size="0.03 0.012 0.1"/></geometry><material name="steel"/></visual>
  </link>
  <joint name="waist" type="continuous">
    <parent link="base"/><child link="upper_arm"/><origin xyz="0 0 0.08"/><axis xyz="0 0 1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="forearm"/><origin xyz="0 0 0.4"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="10" velocity="1"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="forearm"/><child link="left_finger"/><origin xyz="0 0.006 0.3"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.02" effort="10" velocity="1"/>
  </joint>
  <joint name="other_grip" type="prismatic">
    <parent link="forearm"/><child link="right_finger"/><origin xyz="0 -0.006 0.3"/><axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.02" effort="10" velocity="1"/><mimic joint="grip"/>
  </joint>
</robot>
