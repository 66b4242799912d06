# What `./dev lint` and `./dev format` need. It is apart from environment.yml to keep a first `./dev run` short.
name: jostle-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clang-22  # For the compiler's own headers, which clang-tidy reads.
  - jolt-physics=5.5  # These two for the headers of the runners in bench/peers.
  - bullet-cpp=3.25
  - python=3.13
  - ruff=0.16
  - mypy=1.20
  - shellcheck
