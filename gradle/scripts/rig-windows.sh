# shellcheck shell=bash
# Sets up Wine, with a Windows JDK and CPython, in the per-user cache. For rig.sh to source.
# What Wine 8 lacks is made up for here, and never in the product.

wine_files=$tool_cache/wine
wine_programs=$wine_files/usr/lib/wine
wine_prefix=$tool_cache/wine-prefix
wine_tools=$tool_cache/wine-tools

# The environment that Wine runs in. The locale is what it decodes Linux's file names with.
wine_environment=(
  env -u DISPLAY -u XDG_CACHE_HOME LC_ALL=C.UTF-8 WINEDEBUG="${WINEDEBUG:--all}"
  WINEPREFIX="$wine_prefix" WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=;ucrtbase=n,b'
  LD_LIBRARY_PATH="$wine_files/usr/lib/x86_64-linux-gnu"
)
# Debian's Wine has no preloader, so a heap at a random address now and then takes a page that
# Windows needs. The process then dies at its start, and CreateProcess gives error 1359.
wine=("${wine_environment[@]}" setarch --addr-no-randomize "$wine_programs/wine64")

# Prints the name that Windows programs have for a file.
rig_path() {
  local path
  path=$(realpath --no-symlinks --canonicalize-missing "$1")
  echo "Z:${path//\//\\}"
}

# Unpacks Debian's Wine and the libraries that this machine lacks for it, which needs no root.
unpack_wine() {
  local archive missing
  missing=$(apt-get install --simulate --no-install-recommends wine64 | awk '/^Inst/ {print $2}')
  # shellcheck disable=SC2086
  (cd "$wine_files" && apt-get download wine64 libwine libz-mingw-w64 $missing) || {
    echo "The Windows rig needs Debian's package lists: run apt-get update."
    return 1
  }
  for archive in "$wine_files"/*.deb; do
    dpkg-deb --extract "$archive" "$wine_files" && rm "$archive" || return
  done
  # It is a script that looks in /usr.
  ln -sf wineserver64 "$wine_programs/wineserver"
}

# Compiles C into a DLL.
compile_dll() {
  zig cc -target x86_64-windows-gnu -shared -O1 -Wall -Werror "$@"
}

# create_wine_prefix UCRTBASE: Wine's own C runtime lacks crealf, which NumPy needs.
create_wine_prefix() {
  local system=$wine_prefix/drive_c/windows/system32
  mkdir -p "$system" "$wine_prefix/dosdevices" &&
    ln -s ../drive_c "$wine_prefix/dosdevices/c:" && ln -s / "$wine_prefix/dosdevices/z:" &&
    cp "$wine_files/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$system" &&
    "${wine[@]}" wineboot --init && "${wine[@]}" winecfg -v win10 &&
    "${wine_environment[@]}" "$wine_programs/wineserver" --wait &&
    cp --remove-destination "$1" "$system" &&
    compile_dll tests/rigs/bcryptprimitives.c -ladvapi32 -o "$system/bcryptprimitives.dll"
}

# create_windows_venv BASE VERSION DIRECTORY: uv, unlike pip, reads markers as Windows would.
create_windows_venv() {
  "${wine[@]}" "$1/python.exe" -m venv --without-pip "$(rig_path "$3")" </dev/null 2>&1 | cat &&
    "$wine_tools/bin/uv" pip install --quiet --python "$(find_python "$2")" \
      --python-platform x86_64-pc-windows-msvc --only-binary :all: --compile-bytecode \
      --target "$3/Lib/site-packages" --requirements gradle/requirements.txt
}

# install PYTHON JDK: takes versions.
install() {
  local uv
  uv=$(grep '^uv==' gradle/requirements.txt)
  local -x CONDA_OVERRIDE_WIN=10
  windows_base=$tool_cache/windows-python-$1
  windows_venv=$tool_cache/windows-venv-$1
  windows_jdk=$tool_cache/windows-jdk-$2/Library/lib/jvm
  conda_forge_install "windows-python-$1" --platform win-64 "$(python_package "$1")" &&
    conda_forge_install "windows-jdk-$2" --platform win-64 "openjdk=$2" &&
    # _wmi calls a function that Wine lacks. The others are pip's, laid out for Linux.
    rm -rf "$windows_base"/DLLs/_wmi*.pyd "${windows_base:?}"/{lib,bin} &&
    fill_once "$wine_files" "" unpack_wine &&
    fill_once "$wine_tools" "$uv" install_venv "$wine_tools" "$uv" &&
    fill_once "$wine_prefix" "" create_wine_prefix "$windows_base/ucrtbase.dll" &&
    fill_once "$windows_venv" "$(grep '^[a-z]' gradle/requirements.txt)" \
      create_windows_venv "$windows_base" "$1" "$windows_venv"
}

set_up() {
  install "$python" "$jdk"
  platform=windows-x86_64
  rust_target=x86_64-pc-windows-gnullvm
  java=$windows_jdk/bin/java.exe
  executable=$windows_venv/Scripts/python.exe
  class_path_separator=';'
  rig=(env "JYNX_PYTHON=$(rig_path "$executable")" "JAVA_HOME=$(rig_path "$windows_jdk")" "${wine[@]}")
  slowdown=3
  runner+=(--drive Z:)
}

# compile_fixture SOURCE STEM
compile_fixture() {
  # On Windows, Python.h leaves it to the compiler's options to say that there is no GIL.
  [[ $python == *t ]] && local flags=(-DPy_GIL_DISABLED=1)
  compile_dll "$1" "${flags[@]}" "-I$windows_base/include" "$windows_base/libs/python${python/./}.lib" -o "$2.pyd"
}

# The Gradle plugin's tests, with Gradle itself and the start script under Wine.
gradle_tests() {
  local gathered=java/gradle-plugin/build/gathered built=java/gradle-plugin/build home
  home=$(gradle/scripts/gradle.sh --quiet "-Pplatforms=$platform" "-Pcores=$python" \
    :gradle-plugin:gatherTests :gradle-plugin:printGradleHome | tail -n 1) || return
  cp -r "$built"/{classes/java,resources}/main/* "$gathered/classes"
  local jars
  jars=$(printf ';Z:%s' "$PWD/$gathered"/lib/{jynx-build-support,commons}-*.jar)
  echo "implementation-classpath=Z:$PWD/$built/classes/java/main;Z:$PWD/$built/resources/main$jars" \
    >"$gathered/classes/plugin-under-test-metadata.properties"
  cp "$windows_venv/Lib/site-packages/bin/uv.exe" "$windows_venv/Scripts"
  # Under Wine, closing the JDK's default selector corrupts the heap, and Gradle's daemon then hangs.
  # The option is in a file because Gradle would set a plain -D only after the daemon has started.
  local kit=$out/test-kit options=-XX:VMOptionsFile=Z:$PWD/$out/test-kit/jvm-options
  mkdir -p "$kit" && echo "org.gradle.jvmargs=\"$options\"" >"$kit/gradle.properties"
  echo -Djava.nio.channels.spi.SelectorProvider=sun.nio.ch.WindowsSelectorProvider >"$kit/jvm-options"
  python3 gradle/scripts/run_on_rig.py --gathered "$gathered" --python "$executable" --fixtures "$out/fixtures" \
    --results "$out/gradle-results" --skips tests/rigs/windows-gradle.txt --slowdown "$slowdown" "${runner[@]}" \
    -- "${rig[@]}" "$java" "$options" "-Dorg.gradle.testkit.dir=$(rig_path "$kit")" \
    "-Djynx.test.gradle=$(rig_path "$home")"
}
