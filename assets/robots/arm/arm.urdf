<?xml version="1.0"?>
<!-- An arm of seven joints with a parallel gripper. At zero it points straight up, with all frames parallel.
     ../make_arm_meshes.py writes the meshes. -->
<robot name="arm">
  <material name="shell"><color rgba="0.92 0.925 0.93 1"/></material>
  <material name="graphite"><color rgba="0.2 0.215 0.24 1"/></material>
  <material name="accent"><color rgba="0.1 0.76 0.68 1"/></material>
  <material name="aluminium"><color rgba="0.66 0.68 0.71 1"/></material>
  <material name="rubber"><color rgba="0.09 0.09 0.1 1"/></material>

  <link name="base">
    <inertial>
      <origin xyz="0 0 0.07"/>
      <mass value="6"/>
      <inertia ixx="0.035" ixy="0" ixz="0" iyy="0.035" iyz="0" izz="0.035"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/foot.obj"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <geometry><mesh filename="meshes/bolts.obj"/></geometry>
      <material name="aluminium"/>
    </visual>
    <visual>
      <geometry><mesh filename="meshes/base.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.16"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0635 0.0635 0.02"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.16"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0665 0.0665 0.005"/></geometry>
      <material name="accent"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.008"/>
      <geometry><cylinder radius="0.1" length="0.016"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0 0.083"/>
      <geometry><cylinder radius="0.074" length="0.134"/></geometry>
    </collision>
  </link>

  <joint name="shoulder_pan" type="revolute">
    <parent link="base"/>
    <child link="shoulder"/>
    <origin xyz="0 0 0.16"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.96" upper="2.96" effort="90" velocity="2.2"/>
    <dynamics damping="0.5" friction="0.3"/>
  </joint>

  <link name="shoulder">
    <inertial>
      <origin xyz="0 0 0.11"/>
      <mass value="3.8"/>
      <inertia ixx="0.028" ixy="0" ixz="0" iyy="0.028" iyz="0" izz="0.01"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/shoulder.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0.068 0.18" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap.obj" scale="0.07 0.07 0.07"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0.068 0.18" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap_ring.obj" scale="0.07 0.07 0.07"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.18" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.068 0.068 0.012"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.0605"/>
      <geometry><cylinder radius="0.067" length="0.113"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0.034 0.18" rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.07" length="0.068"/></geometry>
    </collision>
  </link>

  <joint name="shoulder_lift" type="revolute">
    <parent link="shoulder"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.18"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.1" upper="2.1" effort="90" velocity="2.2"/>
    <dynamics damping="0.5" friction="0.3"/>
  </joint>

  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.07"/>
      <mass value="3.4"/>
      <inertia ixx="0.024" ixy="0" ixz="0" iyy="0.024" iyz="0" izz="0.008"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/upper_arm.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 -0.068 0" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap.obj" scale="0.07 0.07 0.07"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 -0.068 0" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap_ring.obj" scale="0.07 0.07 0.07"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.2"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0535 0.0535 0.016"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.2"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0565 0.0565 0.004"/></geometry>
      <material name="accent"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.1295"/>
      <geometry><cylinder radius="0.057" length="0.133"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 -0.034 0" rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.07" length="0.068"/></geometry>
    </collision>
  </link>

  <joint name="arm_roll" type="revolute">
    <parent link="upper_arm"/>
    <child link="elbow"/>
    <origin xyz="0 0 0.2"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.96" upper="2.96" effort="50" velocity="2.4"/>
    <dynamics damping="0.3" friction="0.2"/>
  </joint>

  <link name="elbow">
    <inertial>
      <origin xyz="0 0 0.13"/>
      <mass value="2.6"/>
      <inertia ixx="0.016" ixy="0" ixz="0" iyy="0.016" iyz="0" izz="0.005"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/elbow.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 -0.057 0.2" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap.obj" scale="0.058 0.058 0.058"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 -0.057 0.2" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap_ring.obj" scale="0.058 0.058 0.058"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.2" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.056 0.056 0.012"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.0759"/>
      <geometry><cylinder radius="0.057" length="0.1438"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 -0.0285 0.2" rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.058" length="0.057"/></geometry>
    </collision>
  </link>

  <joint name="elbow_flex" type="revolute">
    <parent link="elbow"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.2"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.45" upper="2.45" effort="50" velocity="2.4"/>
    <dynamics damping="0.3" friction="0.2"/>
  </joint>

  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="2.2"/>
      <inertia ixx="0.012" ixy="0" ixz="0" iyy="0.012" iyz="0" izz="0.004"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/forearm.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0.057 0" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap.obj" scale="0.058 0.058 0.058"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0.057 0" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap_ring.obj" scale="0.058 0.058 0.058"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.19"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0435 0.0435 0.016"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.19"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0465 0.0465 0.004"/></geometry>
      <material name="accent"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.1191"/>
      <geometry><cylinder radius="0.047" length="0.1338"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0.0285 0" rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.058" length="0.057"/></geometry>
    </collision>
  </link>

  <joint name="forearm_roll" type="revolute">
    <parent link="forearm"/>
    <child link="wrist"/>
    <origin xyz="0 0 0.19"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.96" upper="2.96" effort="16" velocity="3"/>
    <dynamics damping="0.1" friction="0.05"/>
  </joint>

  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.11"/>
      <mass value="1.4"/>
      <inertia ixx="0.007" ixy="0" ixz="0" iyy="0.007" iyz="0" izz="0.002"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/wrist.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0.046 0.19" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap.obj" scale="0.044 0.044 0.044"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0.046 0.19" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap_ring.obj" scale="0.044 0.044 0.044"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.19" rpy="-1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.042 0.042 0.012"/></geometry>
      <material name="graphite"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.0772"/>
      <geometry><cylinder radius="0.043" length="0.1464"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0.023 0.19" rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.044" length="0.046"/></geometry>
    </collision>
  </link>

  <joint name="wrist_flex" type="revolute">
    <parent link="wrist"/>
    <child link="palm"/>
    <origin xyz="0 0 0.19"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.1" upper="2.1" effort="16" velocity="3"/>
    <dynamics damping="0.1" friction="0.05"/>
  </joint>

  <link name="palm">
    <inertial>
      <origin xyz="0 0 0.02"/>
      <mass value="1.1"/>
      <inertia ixx="0.002" ixy="0" ixz="0" iyy="0.002" iyz="0" izz="0.0013"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/palm.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 -0.046 0" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap.obj" scale="0.044 0.044 0.044"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 -0.046 0" rpy="1.5707963268 0 0"/>
      <geometry><mesh filename="meshes/cap_ring.obj" scale="0.044 0.044 0.044"/></geometry>
      <material name="accent"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.08"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0375 0.0375 0.016"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.08"/>
      <geometry><mesh filename="meshes/band.obj" scale="0.0405 0.0405 0.004"/></geometry>
      <material name="accent"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.0578"/>
      <geometry><cylinder radius="0.041" length="0.0364"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 -0.023 0" rpy="1.5707963268 0 0"/>
      <geometry><cylinder radius="0.044" length="0.046"/></geometry>
    </collision>
  </link>

  <joint name="wrist_roll" type="revolute">
    <parent link="palm"/>
    <child link="flange"/>
    <origin xyz="0 0 0.08"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3.05" upper="3.05" effort="10" velocity="3.5"/>
    <dynamics damping="0.1" friction="0.05"/>
  </joint>

  <link name="flange">
    <inertial>
      <origin xyz="0 0 0.015"/>
      <mass value="0.3"/>
      <inertia ixx="0.0002" ixy="0" ixz="0" iyy="0.0002" iyz="0" izz="0.0003"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/flange.obj"/></geometry>
      <material name="aluminium"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.018"/>
      <geometry><cylinder radius="0.034" length="0.024"/></geometry>
    </collision>
  </link>

  <joint name="hand_mount" type="fixed">
    <parent link="flange"/>
    <child link="hand"/>
    <origin xyz="0 0 0.03"/>
  </joint>

  <link name="hand">
    <inertial>
      <origin xyz="0 0 0.03"/>
      <mass value="0.7"/>
      <inertia ixx="0.0013" ixy="0" ixz="0" iyy="0.0004" iyz="0" izz="0.0013"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/hand.obj"/></geometry>
      <material name="shell"/>
    </visual>
    <visual>
      <geometry><mesh filename="meshes/hand_rail.obj"/></geometry>
      <material name="graphite"/>
    </visual>
    <visual>
      <geometry><mesh filename="meshes/hand_light.obj"/></geometry>
      <material name="accent"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.029"/>
      <geometry><box size="0.06 0.14 0.058"/></geometry>
    </collision>
  </link>

  <joint name="finger_left" type="prismatic">
    <parent link="hand"/>
    <child link="left_finger"/>
    <origin xyz="0 0 0.06"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.045" effort="140" velocity="0.15"/>
    <dynamics damping="2" friction="0"/>
  </joint>

  <link name="left_finger">
    <contact><lateral_friction value="1.0"/></contact>
    <inertial>
      <origin xyz="0 0.008 0.035"/>
      <mass value="0.08"/>
      <inertia ixx="4e-05" ixy="0" ixz="0" iyy="4e-05" iyz="0" izz="8e-06"/>
    </inertial>
    <visual>
      <geometry><mesh filename="meshes/finger.obj"/></geometry>
      <material name="aluminium"/>
    </visual>
    <visual>
      <geometry><mesh filename="meshes/pad.obj"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision>
      <origin xyz="0 0.005 0.065"/>
      <geometry><box size="0.024 0.01 0.034"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 0.009 0.024"/>
      <geometry><box size="0.022 0.01 0.048"/></geometry>
    </collision>
  </link>

  <joint name="finger_right" type="prismatic">
    <parent link="hand"/>
    <child link="right_finger"/>
    <origin xyz="0 0 0.06"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="0.045" effort="140" velocity="0.15"/>
    <dynamics damping="2" friction="0"/>
    <mimic joint="finger_left"/>
  </joint>

  <link name="right_finger">
    <contact><lateral_friction value="1.0"/></contact>
    <inertial>
      <origin xyz="0 -0.008 0.035"/>
      <mass value="0.08"/>
      <inertia ixx="4e-05" ixy="0" ixz="0" iyy="4e-05" iyz="0" izz="8e-06"/>
    </inertial>
    <visual>
      <origin rpy="0 0 3.1415926536"/>
      <geometry><mesh filename="meshes/finger.obj"/></geometry>
      <material name="aluminium"/>
    </visual>
    <visual>
      <origin rpy="0 0 3.1415926536"/>
      <geometry><mesh filename="meshes/pad.obj"/></geometry>
      <material name="rubber"/>
    </visual>
    <collision>
      <origin xyz="0 -0.005 0.065"/>
      <geometry><box size="0.024 0.01 0.034"/></geometry>
    </collision>
    <collision>
      <origin xyz="0 -0.009 0.024"/>
      <geometry><box size="0.022 0.01 0.048"/></geometry>
    </collision>
  </link>

  <joint name="tool_mount" type="fixed">
    <parent link="hand"/>
    <child link="tool"/>
    <origin xyz="0 0 0.125"/>
  </joint>

  <link name="tool"/>
</robot>
