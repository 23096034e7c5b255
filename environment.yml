# Installed by scripts/environment.sh. A native build needs only the lines marked "library".
# Each group gets a folder of its own, as Emscripten and clang-tidy need different releases of LLVM.
name: driftline
channels:
  - conda-forge
dependencies:
  - cli11=2.7 # library
  - eigen=5.0 # library
  - fast_float=8.1 # library
  - gtest=1.18 # library
  - howardhinnant_date=3.0 # library
  - nlohmann_json=3.12 # library
  - xsimd=14.2 # library
  - clang-format=21.1 # tool
  - cmake=4 # tool
  - emscripten=4.0.9 # tool
  - ninja=1 # tool
  - clang-22=22.1 # lint
  - clang-tools=22.1 # lint
  - ruff=0.16 # python
  - anndata=0.13 # wheel
  - matplotlib-base=3 # wheel
  - mypy=1.20 # wheel
  - nanobind=2.12 # wheel
  - pandas=3 # wheel
  - pandas-stubs # wheel
  - pip # wheel
  - pytest=9 # wheel
  - python=3.13 # wheel
  - scikit-build-core # wheel
  - jax=0.10 # peer
  - jaxlib=*=cpu* # peer
  - optax # peer
  - pandas # peer
  - pot # peer
  - pytorch-cpu # peer
  - r-base # r
  - r-forecast # r
  - pysindy=2.1 # sindy
