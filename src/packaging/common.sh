# shellcheck shell=sh
# What the recipes of the packages share. ./bootstrap runs them, once it has made ./configure.

packaging=$(cd "$(dirname "$0")" && pwd)
root=${packaging%/src/packaging}
packages=$root/build/packages
work=$packages/work/$(basename "$0" .sh)
libraries=${LIBRARY_CACHE:-$packages/work}
prefix=$libraries/$(basename "$0" .sh)/prefix
# shellcheck disable=SC2034 # the recipes use it
version=$("$root/configure" --version | sed -n '1s/.* //p')
MAKEFLAGS=-j$(getconf _NPROCESSORS_ONLN)
export MAKEFLAGS prefix
umask 022

say() {
    echo "bootstrap: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# logged NAME FOLDER COMMAND...: run a command in a folder, and show its output only if it fails.
logged() {
    log=$work/$1.log
    mkdir -p "$work" "$2"
    (cd "$2" && shift 2 && "$@") </dev/null >"$log" 2>&1 || {
        tail -n 40 "$log" >&2
        fail "that failed; all of its output is in $log"
    }
}

# library NAME: build a Debian source package into $prefix, unless the same recipe has done so.
# The recipe runs in the unpacked source, and reads $prefix, $host, $system, $CC and $CFLAGS.
library() {
    case $root$prefix in
    *[[:space:]]*) fail "the libraries cannot be built in a path with a space: $root, $prefix" ;;
    esac
    recipe=$packaging/libraries/$1.sh
    wanted="$(cksum <"$recipe") $prefix $CC $CFLAGS"
    [ "$(cat "$prefix/$1.built" 2>/dev/null)" != "$wanted" ] || return 0

    say "building $1"
    rm -rf "${work:?}/$1" "$prefix/$1.built" "$work/program"
    mkdir -p "$prefix/licences"
    logged "$1" "$work" "$packaging/fetch-source.sh" "$1" "$libraries/sources" "$work/$1"
    logged "$1" "$work/$1" sh -eu "$recipe"
    rm -rf "${work:?}/$1"
    echo "$wanted" >"$prefix/$1.built"
}

# take_zlib PACKAGE HEADERS ARCHIVE: put Debian's own build of zlib into $prefix. Unpacking uses
# only memcpy, malloc and free, so the archive for glibc serves musl too.
take_zlib() {
    cp -p "$2/zlib.h" "$2/zconf.h" "$prefix/include"
    cp -p "$3" "$prefix/lib"
    cp "/usr/share/doc/$1/copyright" "$prefix/licences/zlib.txt"
    export ZLIB_CFLAGS="-I$prefix/include" ZLIB_LIBS="$prefix/lib/libz.a"
}

# program TARGET [OPTION]...: configure against the libraries in $prefix, and make in $work/program.
# $lto, if it is set, takes the place of the usual flags for link-time optimisation.
program() {
    target=$1
    shift
    export PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" PKG_CONFIG_PATH=
    # A static link needs libevent's two parts in this order.
    set -- "$@" CC="$CC" CFLAGS=-O2 \
        LIBEVENT_LIBS="$(pkg-config --static --libs libevent_extra libevent_core)"
    say "building $target"
    if [ "$(cat "$work/program/configured" 2>/dev/null)" != "$*" ]; then
        rm -rf "$work/program"
        logged configure "$work/program" "$root/configure" "$@"
        echo "$*" >"$work/program/configured"
    fi
    logged make "$work/program" make "$target" ${lto:+"LTO_CFLAGS=$lto"}
}

# gather FOLDER PROGRAM STRIP: a new folder with the program, its documents and the licence notices.
gather() {
    rm -rf "$1"
    mkdir -p "$1"
    "$3" -o "$1/$2" "$work/program/$2"
    cp -R "$root/README.md" "$root/CHANGELOG.md" "$root/LICENSE" "$prefix/licences" "$1"
}
