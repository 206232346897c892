# Shared by ./run and ./dev: installs the environment and builds, both outside the checkout.
# Messages go to standard error, so that standard output holds quadrat's results alone.
# shellcheck shell=bash

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cache=${QUADRAT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/quadrat}

digest() { cksum | cut -d ' ' -f 1; }
prefix=$cache/env-$(digest <"$checkout/environment.yml")
build=${QUADRAT_BUILD:-$cache/build-$(digest <<<"$checkout $prefix")}

fail() {
  echo "quadrat: $*" >&2
  exit 1
}

# Runs a command while no other ./run or ./dev holds the named lock. macOS has no flock.
exclusively() {
  mkdir -p "$(dirname "$1")"
  if command -v flock >/dev/null; then
    (flock 9 && "${@:2}" 9>&-) 9>"$1"
  else
    "${@:2}"
  fi
}

create_environment() {
  [[ -e $prefix/.complete ]] && return
  echo "Installing the compiler and libraries in $prefix (once; about 3 GB)" >&2
  rm -rf "$prefix"
  local specs=$checkout/environment.yml
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --override-channels -c conda-forge -p "$prefix" -f "$specs"
  elif command -v mamba >/dev/null; then
    mamba env create --yes --quiet -p "$prefix" -f "$specs"
  elif command -v conda >/dev/null; then
    conda env create --yes --quiet -p "$prefix" -f "$specs"
  elif command -v python3 >/dev/null; then
    PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --upgrade --target "$cache/installer" py-rattler pyyaml &&
      PYTHONPATH=$cache/installer python3 "$checkout/scripts/create_environment.py" "$specs" "$prefix"
  else
    fail "setting up needs one of micromamba, mamba, conda or python3"
  fi >&2 || fail "the libraries could not be installed; the cause is above"
  touch "$prefix/.complete"
}

enter_environment() {
  [[ -e $prefix/.complete ]] || exclusively "$prefix.lock" create_environment
  export PATH=$build/bin:$prefix/bin:$PATH
  export CONDA_PREFIX=$prefix
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache}
  export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$checkout}
  export CCACHE_SLOPPINESS=pch_defines,time_macros # lets it cache what uses the precompiled header
}

# build_targets PRESET DIRECTORY TARGET…
build_targets() {
  [[ -e $2/build.ninja ]] || cmake -S "$checkout" -B "$2" --preset "$1" --log-level=WARNING -Wno-author || return
  # Ninja's default is two more jobs than cores, which only costs memory here.
  cmake --build "$2" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:3}"
}

# Builds a target unless no source has changed since it was last built, which find tells in a few
# milliseconds.
build_if_stale() {
  local stamp=$build/.built-$1
  if [[ -e $stamp ]]; then
    [[ -z $(find "$checkout"/{CMakeLists.txt,cmake,include,src,python,web} \
      \( -name node_modules -o -name __pycache__ \) -prune -o -newer "$stamp" -print -quit) ]] && return
  fi
  mkdir -p "$build"
  touch "$stamp.$$"
  exclusively "$build.lock" build_targets checkout "$build" "$1" >&2 </dev/null ||
    fail "the build failed; the cause is above"
  mv "$stamp.$$" "$stamp"
}
