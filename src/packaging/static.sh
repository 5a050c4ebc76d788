#!/bin/sh
# One file for any Linux, on musl: build/packages/static/ and a tarball of it.
set -eu
# shellcheck source=src/packaging/common.sh
. "$(dirname "$0")/common.sh"

machine=$(uname -m)
export host="$machine-linux-musl" system=Linux
# With a section for each function, the link can leave out those that nothing calls.
export CC="$prefix/cc" CFLAGS="-O1 -fstack-protector-strong -ffunction-sections -fdata-sections"

# musl-gcc, changed to link statically and still load at a random address.
mkdir -p "$prefix/kernel"
sed 's/Scrt1/rcrt1/; s/-dynamic-linker [^ ]*/-static --no-dynamic-linker -z text/' \
    "/usr/lib/$host/musl-gcc.specs" >"$prefix/specs"
printf '#!/bin/sh\nexec gcc -specs "%s" -idirafter "%s" "$@"\n' "$prefix/specs" "$prefix/kernel" >"$CC"
chmod +x "$CC"
# musl has no copy of the kernel's headers, and these share a folder with glibc's.
ln -sf /usr/include/linux /usr/include/asm-generic "/usr/include/$(gcc -print-multiarch)/asm" \
    "$prefix/kernel"

library libevent
library jansson
library ncurses
take_zlib zlib1g-dev /usr/include "$(gcc -print-file-name=libz.a)"
cp /usr/share/doc/musl/copyright "$prefix/licences/musl.txt"
# With no tests to link, the objects need no machine code beside what LTO reads.
# The Vulkan layer runs inside games, so it is built for glibc.
lto=-flto=auto program frametail --disable-tests --enable-layer LAYER_CC=gcc LDFLAGS=-Wl,--gc-sections

gather "$packages/static" frametail strip
name=frametail-$version-linux-$machine
tar -czf "$packages/$name.tar.gz" -C "$packages" --owner=0 --group=0 --transform "s/^static/$name/" static
say "made $packages/static/frametail and $packages/$name.tar.gz"
