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

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
