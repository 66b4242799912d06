<?xml version="1.0" encoding="utf-8"?>
<robot name="gripper">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base">
    <visual><geometry><sphere radius="0.1"/></geometry><material name="red"/></visual>
    <collision><geometry><cylinder radius="0.1" length="0.1"/></geometry></collision>
  </link>
  <link name="upper">
    <inertial>
      <origin xyz="0 0 0.15" rpy="0 0.1 0"/><mass value="2"/>
      <inertia ixx="0.02" iyy="0.02" izz="0.004" ixy="0.001" ixz="0" iyz="0"/>
    </inertial>
    <contact><lateral_friction value="0.8"/></contact>
  </link>
  <link name="lower">
    <collision><origin xyz="0 0 0.1"/><geometry><capsule radius="0.03" length="0.2"/></geometry></collision>
  </link>
  <link name="hand"><collision><geometry><box size="0.05 0.12 0.03"/></geometry></collision></link>
  <link name="left_finger"><collision><geometry><box size="0.02 0.01 0.06"/></geometry></collision></link>
  <link name="right_finger"><collision><geometry><box size="0.02 0.01 0.06"/></geometry></collision></link>
  <link name="tool"/>
  <joint name="shoulder" type="continuous">
    <parent link="base"/><child link="upper"/><origin xyz="0 0 0.1"/><axis xyz="0 0 1"/>
    <dynamics damping="0.5" friction="0.1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper"/><child link="lower"/><origin xyz="0 0 0.3" rpy="0 1 0"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="50" velocity="2"/>
  </joint>
  <joint name="wrist" type="revolute">
    <parent link="lower"/><child link="hand"/><origin xyz="0 0 0.28"/><axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="10" velocity="3"/>
  </joint>
  <joint name="left" type="prismatic">
    <parent link="hand"/><child link="left_finger"/><origin xyz="0 0.005 0.05"/><axis xyz="0 1 0"/>
    <limit lower="0" upper="0.04" effort="20" velocity="0.2"/>
  </joint>
  <joint name="right" type="prismatic">
    <parent link="hand"/><child link="right_finger"/><origin xyz="0 -0.005 0.05"/><axis xyz="0 1 0"/>
    <limit lower="-0.04" upper="0" effort="20" velocity="0.2"/><mimic joint="left" multiplier="-1" offset="0"/>
  </joint>
  <joint name="tip" type="fixed"><parent link="hand"/><child link="tool"/><origin xyz="0 0 0.07"/></joint>
  <gazebo reference="hand"><mu1>0.9</mu1></gazebo>
  <transmission name="gear"/>
</robot>
