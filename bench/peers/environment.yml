# The engines that `./dev bench` times jostle against. The product links none of their solvers.
name: jostle-peers
channels:
  - conda-forge
dependencies:
  - jolt-physics=5.5
  - bullet-cpp=3.25
  - libmujoco=3.12
