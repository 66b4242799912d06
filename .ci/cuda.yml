# Compiles the kernels on a machine that has no CUDA toolkit.
name: jostle-cuda
channels:
  - conda-forge
dependencies:
  - cuda-version=13.0
  - cuda-nvcc-impl
  - cuda-cudart-static
