<robot name="loose">
  <link name="world"/>
  <link name="puck">
    <visual><geometry><mesh filename="package://loose/corner.obj" scale="0.1 0.1 0.1"/></geometry></visual>
    <collision><geometry><mesh filename="corner.stl" scale="0.1 -0.1 0.1"/></geometry></collision>
  </link>
  <link name="ball"><collision><geometry><sphere radius="0.05"/></geometry></collision></link>
  <link name="free"><inertial><mass value="1"/></inertial></link>
  <joint name="table" type="planar"><parent link="world"/><child link="puck"/><axis xyz="0 0 1"/></joint>
  <joint name="socket" type="spherical"><parent link="puck"/><child link="ball"/><origin xyz="0 0 0.3"/></joint>
  <joint name="air" type="floating"><parent link="world"/><child link="free"/><origin xyz="1 0 1"/></joint>
</robot>
