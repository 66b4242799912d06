<?xml version="1.0"?>
<!-- The wheels on the right turn about the opposite axis. The mast's axis needs a repair, and one tag is ignored. -->
<robot name="cart">
  <link name="chassis">
    <inertial><mass value="10"/><inertia ixx="0.2" iyy="0.3" izz="0.4" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><box size="0.7 0.4 0.2"/></geometry></visual>
    <collision><geometry><box size="0.5 0.4 0.1"/></geometry></collision>
  </link>
  <link name="front_left">
    <inertial><mass value="1"/><inertia ixx="0.003" iyy="0.005" izz="0.003" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.1" length="0.05"/></geometry></collision>
  </link>
  <joint name="cart_front_left_joint" type="continuous">
    <parent link="chassis"/><child link="front_left"/><origin xyz="0.15 0.25 0"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="30"/>
  </joint>
  <link name="front_right">
    <inertial><mass value="1"/><inertia ixx="0.003" iyy="0.005" izz="0.003" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.1" length="0.05"/></geometry></collision>
  </link>
  <joint name="cart_front_right_joint" type="continuous">
    <parent link="chassis"/><child link="front_right"/><origin xyz="0.15 -0.25 0"/><axis xyz="0 -1 0"/>
    <limit effort="20" velocity="30"/>
  </joint>
  <link name="rear_left">
    <inertial><mass value="1"/><inertia ixx="0.003" iyy="0.005" izz="0.003" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.1" length="0.05"/></geometry></collision>
  </link>
  <joint name="cart_rear_left_joint" type="continuous">
    <parent link="chassis"/><child link="rear_left"/><origin xyz="-0.15 0.25 0"/><axis xyz="0 1 0"/>
    <limit effort="20" velocity="30"/>
  </joint>
  <link name="rear_right">
    <inertial><mass value="1"/><inertia ixx="0.003" iyy="0.005" izz="0.003" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin rpy="1.5707963268 0 0"/><geometry><cylinder radius="0.1" length="0.05"/></geometry></collision>
  </link>
  <joint name="cart_rear_right_joint" type="continuous">
    <parent link="chassis"/><child link="rear_right"/><origin xyz="-0.15 -0.25 0"/><axis xyz="0 -1 0"/>
    <limit effort="20" velocity="30"/>
  </joint>
  <link name="mast">
    <inertial>
      <origin xyz="0.02 0 0.2"/><mass value="0.5"/><inertia ixx="0.007" iyy="0.007" izz="0.0002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision><origin xyz="0 0 0.2"/><geometry><box size="0.04 0.04 0.4"/></geometry></collision>
  </link>
  <joint name="cart_mast_joint" type="revolute">
    <parent link="chassis"/><child link="mast"/><origin xyz="0 0 0.15"/><axis xyz="0 2 0"/>
    <limit lower="-1" upper="1" effort="5" velocity="4"/>
  </joint>
  <gazebo reference="chassis"/>
</robot>
