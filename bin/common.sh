# shellcheck shell=bash
# What the launchers share: finding tools, and building. Set `root` first. Runs on bash 3.2.

: "${root:?}"
tools=$root/.tools
build_stamp=$root/distribution/target/built
build_lock=$tools/build.lock

fail() {
  echo "sqlrec: $*" >&2
  exit 1
}

# conda_install FOLDER PACKAGE: installs from conda-forge under .tools. Fails with no installer.
conda_install() {
  local installer
  for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
      echo "sqlrec: installing $2 into $tools/$1" >&2
      "$installer" create --yes --quiet --prefix "$tools/$1" \
        --override-channels --channel conda-forge "$2" </dev/null >&2
      return
    fi
  done
  return 1
}

# conda_environment FOLDER FILE: keeps the packages that a file lists installed under .tools.
conda_environment() {
  cmp -s "$2" "$tools/$1/installed" && return
  rm -rf "${tools:?}/$1"
  conda_install "$1" "--file=$2" || fail "cannot install what $2 lists: that needs micromamba or conda"
  cp "$2" "$tools/$1/installed"
}

# require_program PROGRAM [PACKAGE]: puts a program on PATH, from conda-forge if need be.
require_program() {
  command -v "$1" >/dev/null && return
  [[ -x $tools/$1/bin/$1 ]] || conda_install "$1" "${2:-$1}" ||
    fail "this needs $1: install it, or install micromamba so that it can be fetched"
  PATH=$PATH:$tools/$1/bin
}

# is_jdk VERSION FOLDER
is_jdk() {
  [[ -x $2/bin/javac && -r $2/release && $(<"$2/release") =~ JAVA_VERSION=\"$1[.\"] ]]
}

# find_jdk VERSION: sets JAVA_HOME.
find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" "$tools"/jdk*/lib/jvm "${CONDA_PREFIX:-}/lib/jvm" \
    /usr/lib/jvm/* /usr/java/* /opt/java/* \
    {"${HOME:-}",}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if is_jdk "$1" "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  # Asking the java on PATH is slower, but sees through links and version managers.
  home=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')
  is_jdk "$1" "$home" && export JAVA_HOME=$home
}

require_jdk() {
  find_jdk 25 || { conda_install jdk openjdk=25 && find_jdk 25; } ||
    fail "install a JDK 25 (https://adoptium.net), or point JAVA_HOME at one"
}

# python_environment FOLDER LOCK...: keeps the packages that the files list installed under .tools.
python_environment() {
  local home=$tools/$1
  shift
  cat "$@" | cmp -s - "$home/installed" && return
  { python3 -m venv --clear "$home" &&
    "$home/bin/python" -m pip install --quiet --no-compile "${@/#/--requirement=}"; } ||
    fail "installing what $1 lists needs Python 3.11 or later, with venv and pip"
  cat "$@" >"$home/installed"
}

# Sets GBDT_PYTHON to a Python with the tree trainer's libraries and those of its tests.
require_tree_trainer() {
  export GBDT_PYTHON=$tools/gbdt/bin/python PYTHONPYCACHEPREFIX=$tools/pycache
  python_environment gbdt "$root"/sqlrec.model.gbdt/src/{main/resources,test}/python/requirements.txt
}

require_milvus() {
  python_environment milvus "$root/sqlrec.testkit/milvus-lite.txt"
  PATH=$PATH:$tools/milvus/bin
}

# copy_sources FOLDER PATH...: in a clone, only what git tracks, since data may lie beside an example.
copy_sources() {
  local folder=$1
  shift
  if git -C "$root" ls-files --error-unmatch "$@" >/dev/null 2>&1; then
    git -C "$root" ls-files -z "$@" | tar -C "$root" --null -T - -cf - | tar -C "$folder" -xf -
  else
    cp -R "${@/#/$root/}" "$folder"
  fi
}

# Folders count as sources too, so that a deleted file is noticed.
build_is_stale() {
  [[ -e $build_stamp ]] || return 0
  [[ -n $(cd "$root" && find pom.xml bnd.bnd cnf distribution sqlrec.* \
    \( -name target -o -name node_modules -o -path '*/src/test' -o -name sqlrec.itest -o -name sqlrec.flink \) -prune -o \
    \( -path '*/src/main/*' -o -name pom.xml -o -name '*.bnd' -o -name '*.bndrun' -o -name package-lock.json -o -name web \) \
    -newer "$build_stamp" -print -quit) ]]
}

# The lock is a link whose target is the holder's process id, so that a dead holder is seen.
lock_build() {
  local holder announced=false
  mkdir -p "$tools" 2>/dev/null || true
  [[ -w $tools ]] || fail "cannot build: $root is not writable"
  until ln -s "$$" "$build_lock" 2>/dev/null; do
    holder=$(readlink "$build_lock") || continue
    if ! kill -0 "$holder" 2>/dev/null && ! ps -p "$holder" >/dev/null 2>&1; then
      rm -f "$build_lock"
    else
      $announced || echo "sqlrec: waiting for the build in process $holder" >&2
      announced=true
      sleep 1
    fi
  done
  trap unlock_build EXIT
}

unlock_build() {
  rm -f "$build_lock"
  trap - EXIT
}

maven() {
  (cd "$root" && ./mvnw --batch-mode --no-transfer-progress "$@" </dev/null)
}

# Runs Maven goals that pack the distribution. The stamp has the time at which they began, so a
# file edited meanwhile is still newer.
maven_and_stamp() {
  rm -f "$build_stamp"
  touch "$tools/build.began"
  maven "$@" && mv "$tools/build.began" "$build_stamp"
}

build_if_stale() {
  build_is_stale || return 0
  lock_build
  if build_is_stale; then
    echo "sqlrec: building (the first time takes a few minutes)" >&2
    if ! maven_and_stamp --quiet --threads 1C --projects distribution --also-make \
      -Dmaven.test.skip=true package >"$tools/build.log" 2>&1; then
      tail -n 30 "$tools/build.log" >&2
      fail "the build failed; all its output is in $tools/build.log"
    fi
  fi
  unlock_build
}

# run_benchmark [JVM FLAG...] CLASS [ARGUMENT...]: builds benchmarks/jmh, and runs one of its programs.
run_benchmark() {
  local target=$root/benchmarks/jmh/target
  require_jdk
  if [[ ${SQLREC_SKIP_BUILD:-} != true ]]; then
    lock_build
    maven --quiet --projects benchmarks/jmh --also-make -Dmaven.test.skip=true package >&2
    unlock_build
  fi
  exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    -XX:+UseSerialGC -Xmn128m -cp "$target/classes:$(<"$target/class-path")" "$@"
}
