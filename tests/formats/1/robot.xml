<mujoco model="toy">
  <option gravity="0 0 -9"/>
  <worldbody>
    <body name="head"><joint name="neck" type="ball"/><geom size="0.1" pos="0 0 -0.2" mass="1"/></body>
    <body name="die" pos="0 1 0"><freejoint/><geom type="box" size="0.1 0.1 0.1" mass="1"/></body>
    <body name="litter" pos="0 -1 0"><freejoint/><geom size="0.1" mass="1"/></body>
  </worldbody>
</mujoco>
