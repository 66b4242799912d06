# What `./dev sanitize` and `./dev fuzz` need. The libraries and the standard library come from environment.yml.
name: jostle-sanitize
channels:
  - conda-forge
dependencies:
  - clang-22
  - compiler-rt22
  - llvm-tools-22  # For the function names and lines in a report.
  - lld=22
