# The engine that `./dev bench` times jostle against. The product never links it.
name: jostle-jolt
channels:
  - conda-forge
dependencies:
  - jolt-physics=5.5
