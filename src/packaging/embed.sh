#!/bin/sh
# Print the C file that holds the Vulkan layer's libraries.
# usage: embed.sh LIBRARY-FOR-64-BITS LIBRARY-FOR-32-BITS, with "" for one that is not built
set -eu

# array NAME FILE: its bytes, and one more so that it is never empty.
array() {
    echo "static const unsigned char $1[] = {"
    if [ -n "$2" ]; then
        bytes=$(od -An -v -tu1 "$2")
        echo "$bytes" | sed 's/  */ /g; s/[0-9][0-9]*/&,/g'
    fi
    echo "0};"
}

echo '#include "launch/layer_files.h"'
array for_64_bits "$1"
array for_32_bits "$2"
echo 'const struct span layer_library_for_64_bits = {(const char *)for_64_bits, sizeof for_64_bits - 1};'
echo 'const struct span layer_library_for_32_bits = {(const char *)for_32_bits, sizeof for_32_bits - 1};'
