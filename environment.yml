# Everything that builds and tests jostle. ./dev creates this environment and keeps it current.
name: jostle
channels:
  - conda-forge
dependencies:
  - gxx_linux-64=14
  - cmake
  - ninja
  - ccache
  - pkg-config
  - python=3.13
  - catch2=3
  - eigen=5
  - libboost-headers
  - tbb-devel
  - cccl
  - cli11
  - nlohmann_json
  - fmt
  - qhull
  - assimp
  - tinyxml2
  - libmujoco=3.12
  - imgui=1.92
  - implot=0.17
  - glfw
  - glm
  - epoxy
  - libgl-devel
  - libegl-devel
  - libpng
  - zlib
  - zstd
  - hdf5
  - highfive=3
  - font-ttf-ubuntu
  - font-ttf-dejavu-sans-mono
