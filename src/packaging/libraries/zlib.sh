# shellcheck shell=sh disable=SC2154 # library(), in ../common.sh, passes the variables
# zlib alone, without its example programs.
CHOST=$host ./configure --static --prefix="$prefix"
make install
cp LICENSE "$prefix/licences/zlib.txt"
