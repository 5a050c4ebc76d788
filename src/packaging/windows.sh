#!/bin/sh
# frametail.exe, cross-built with mingw-w64: build/packages/windows/ and a zip of it.
# With --with-tests, the programs that tests/wine needs are made too.
set -eu
# shellcheck source=src/packaging/common.sh
. "$(dirname "$0")/common.sh"

export host=x86_64-w64-mingw32 system=Windows
export CC="$host-gcc" CFLAGS=-O1

library libevent
library jansson
take_zlib libz-mingw-w64-dev "/usr/$host/include" "/usr/$host/lib/libz.a"
tests=--disable-tests
if [ "${1:-}" = --with-tests ]; then
    library cmocka
    tests=--enable-tests
fi
cp /usr/share/doc/mingw-w64-common/copyright "$prefix/licences/mingw-w64-and-winpthreads.txt"
program frametail.exe --host="$host" "$tests" LDFLAGS=-static
if [ "$tests" = --enable-tests ]; then
    logged tests "$work/program" make check TESTS=
fi

gather "$packages/windows" frametail.exe "$host-strip"
archive=$packages/frametail-$version-windows-x86_64.zip
rm -f "$archive"
logged zip "$packages/windows" zip -r -X "$archive" .
say "made $packages/windows/frametail.exe and $archive"
