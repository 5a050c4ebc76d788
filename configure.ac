AC_PREREQ([2.69])
AC_INIT([frametail], [1.2.0])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([.aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
AC_SEARCH_LIBS([exp], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])

AC_CANONICAL_HOST
AS_CASE([$host_os], [mingw*], [is_windows=yes], [is_windows=no])
AM_CONDITIONAL([WINDOWS], [test "$is_windows" = yes])
AS_IF([test "$is_windows" = yes], [
  AC_CHECK_TOOL([WINDRES], [windres])
  AC_SUBST([SYSTEM_CPPFLAGS], ["-D_WIN32_WINNT=0x0A00 -DWIN32_LEAN_AND_MEAN -DNOGDI \
    -D_FILE_OFFSET_BITS=64 -D_POSIX_THREAD_SAFE_FUNCTIONS"])
  LIBS="$LIBS -lws2_32 -liphlpapi -lshlwapi"])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing; install it and try again])])
PKG_PROG_PKG_CONFIG

dnl FT_LIBRARY(PREFIX, MODULES, NAME, DEBIAN-PACKAGE): every missing one is named at the end.
AC_DEFUN([FT_LIBRARY], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing
  $3 (on Debian and Ubuntu: $4)"])])
missing=
AS_IF([test "$is_windows" = no], [FT_LIBRARY([NCURSES], [ncursesw], [ncursesw], [libncurses-dev])])
FT_LIBRARY([LIBEVENT], [libevent_core >= 2.1 libevent_extra], [libevent 2.1], [libevent-dev])
FT_LIBRARY([JANSSON], [jansson >= 2.11], [Jansson], [libjansson-dev])
FT_LIBRARY([ZLIB], [zlib], [zlib], [zlib1g-dev])

AC_ARG_ENABLE([tests],
  [AS_HELP_STRING([--disable-tests], [do without cmocka (default: use it if it is there)])],
  [], [enable_tests=auto])
AS_CASE([$enable_tests],
  [yes], [FT_LIBRARY([CMOCKA], [cmocka], [cmocka], [libcmocka-dev])],
  [auto], [PKG_CHECK_MODULES([CMOCKA], [cmocka], [enable_tests=yes],
    [AC_MSG_NOTICE([cmocka (libcmocka-dev) is missing, so "make check" will not work])])])
AM_CONDITIONAL([TESTS_ENABLED], [test "$enable_tests" = yes])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing:$missing])])

dnl The completions are written by a program that is built here.
AM_CONDITIONAL([CAN_RUN_PROGRAM], [test "$cross_compiling" = no])

dnl FT_FLAGS(VARIABLE, FLAGS): add those that the toolchain takes without a warning.
AC_DEFUN([FT_FLAGS], [for flag in $2; do
  AC_MSG_CHECKING([whether $CC takes $flag])
  saved_cflags=$CFLAGS
  CFLAGS="$CFLAGS -Werror $flag"
  AC_LINK_IFELSE([AC_LANG_SOURCE([[#include <string.h>
    int main(void) { return 0; }]])],
    [AC_MSG_RESULT([yes]); $1="$$1 $flag"], [AC_MSG_RESULT([no])])
  CFLAGS=$saved_cflags
done
AC_SUBST([$1])])
FT_FLAGS([WARNING_CFLAGS], [-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes \
  -Wmissing-prototypes -Wformat=2 -Wvla -Wwrite-strings -Wundef])
FT_FLAGS([HARDENING_CFLAGS], [-fstack-protector-strong])
dnl Windows probes the stack and moves the program in any case, and gcc 12 crashes on the first there.
AS_IF([test "$is_windows" = no], [
  FT_FLAGS([HARDENING_CFLAGS], [-fstack-clash-protection -fcf-protection -fPIE])
  FT_FLAGS([HARDENING_LDFLAGS], [-pie -Wl,-z,relro -Wl,-z,now -Wl,--as-needed])])
AS_CASE(["$CFLAGS"], [*-fsanitize*|*-O0*], [optimises=no], [*-O*], [optimises=yes], [optimises=no])
AS_CASE(["$optimises $CFLAGS $CPPFLAGS"], [*_FORTIFY_SOURCE*], [],
  [yes*], [FT_FLAGS([HARDENING_CFLAGS], [-D_FORTIFY_SOURCE=2])])
dnl A frame passes through many small files. Fat objects work with any ar, and without LTO too.
AS_IF([test "$optimises" = yes], [FT_FLAGS([LTO_CFLAGS], ["-flto=auto -ffat-lto-objects"])])
AS_IF([test -n "$LTO_CFLAGS"], [AC_SUBST([TEST_LDFLAGS], [-fno-lto])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])

dnl The Vulkan layer runs inside games, so it has a compiler and flags of its own: the program's may
dnl be for musl or for a sanitizer.
AC_ARG_VAR([LAYER_CC], [C compiler for the Vulkan layer, for the C library that games use])
AC_ARG_VAR([LAYER_CFLAGS], [its flags for compiling and linking])
AC_ARG_ENABLE([layer], [AS_HELP_STRING([--disable-layer], [do without the Vulkan layer])],
  [], [enable_layer=auto])
AS_IF([test "$is_windows" = yes], [enable_layer=no])
AS_IF([test "$cross_compiling" = no], [AC_CHECK_PROGS([LAYER_CC], [gcc cc clang])])
: "${LAYER_CC:=$CC}"
: "${LAYER_CFLAGS=-O2 -fstack-protector-strong}"

dnl FT_LAYER_LINKS(FLAGS, HEADERS-AND-CHECKS): a command that succeeds if LAYER_CC can build that.
AC_DEFUN([FT_LAYER_LINKS], [{
  printf '%s\n' $2 'int main(void) { return 0; }' >conftest.c &&
  $LAYER_CC $LAYER_CFLAGS -D_GNU_SOURCE conftest.c $1 -o conftest >&AS_MESSAGE_LOG_FD 2>&1; }])

dnl FT_LAYER(BITS, OTHER-FLAGS, DEBIAN-PACKAGES): sets has_layer_BITS and LAYER_FLAGS_BITS.
AC_DEFUN([FT_LAYER], [has_layer_$1=no
AS_IF([test "$enable_layer" != no], [
  AC_MSG_CHECKING([whether $LAYER_CC builds the Vulkan layer for $1-bit games])
  for flags in "" "$2"; do
    AS_IF([FT_LAYER_LINKS([$flags], ['@%:@include <errno.h>' '@%:@include <sys/stat.h>' \
        '@%:@include <linux/futex.h>' '@%:@include <vulkan/vk_layer.h>' \
        'VkSubmitInfo2 batch; struct statx status;' '_Static_assert(8 * sizeof(void *) == $1, "");'])],
      [has_layer_$1=yes LAYER_FLAGS_$1=$flags; break])
  done
  AC_MSG_RESULT([$has_layer_$1])
  AS_IF([test $has_layer_$1 = no], [AC_MSG_WARN([frametail will have no Vulkan layer for $1-bit games.
It needs Vulkan 1.3's headers and a $1-bit toolchain (on Debian and Ubuntu: $3).])])])
AC_SUBST([LAYER_FLAGS_$1])
AM_CONDITIONAL([LAYER_$1], [test $has_layer_$1 = yes])])
dnl On x86 one folder of the kernel's headers serves both sizes, but Debian's gcc -m32 does not look there.
kernel_headers=/usr/include/`$LAYER_CC -print-multiarch 2>/dev/null`
FT_LAYER([64], [-m64], [libvulkan-dev])
dnl An old 32-bit game may call with a stack that is aligned to only 4 bytes.
FT_LAYER([32], [-m32 -mstackrealign -idirafter $kernel_headers], [libvulkan-dev libc6-dev-i386])
AS_IF([test "$enable_layer $has_layer_64 $has_layer_32" = "yes no no"],
  [AC_MSG_ERROR([the Vulkan layer cannot be built])])

dnl FT_GAME(CONDITIONAL, BITS, FLAGS, WHAT): whether the layer's tests get this build of their game.
AC_SUBST([GAME_LIBS], ["-pthread -l:libvulkan.so.1 -l:libxcb.so.1"])
AC_DEFUN([FT_GAME], [has_game=no
AS_IF([test "$enable_tests $has_layer_$2" = "yes yes"], [
  AC_MSG_CHECKING([whether the scripted Vulkan game builds $4])
  AS_IF([FT_LAYER_LINKS([$LAYER_FLAGS_$2 $3 $GAME_LIBS], ['@%:@include <xcb/xcb.h>'])], [has_game=yes])
  AC_MSG_RESULT([$has_game])])
AM_CONDITIONAL([$1], [test $has_game = yes])])
FT_GAME([GAME_64], [64], [], [for 64 bits])
FT_GAME([GAME_32], [32], [], [for 32 bits])
FT_GAME([GAME_ASAN], [64], [-fsanitize=address,undefined], [with ASan])
FT_GAME([GAME_TSAN], [64], [-fsanitize=thread], [with TSan])
rm -f conftest conftest.c

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
