#!/bin/sh
# A Debian package of the program in build/, which ./bootstrap has brought up to date.
set -eu
# shellcheck source=src/packaging/common.sh
. "$(dirname "$0")/common.sh"

maintainer="${DEBFULLNAME:-frametail} <${DEBEMAIL:-frametail@frametail.example}>"
tree=$work/debian/frametail
documents=$tree/usr/share/doc/frametail

write_changelog() {
    printf 'frametail (%s) unstable; urgency=medium\n\n  * Built from the source of version %s.\n\n' \
        "$version" "$version"
    printf ' -- %s  %s\n' "$maintainer" "$(date -R -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")"
}

rm -rf "$work"
mkdir -p "$tree/DEBIAN" "$documents"
write_changelog >"$work/debian/changelog"
{ echo "Maintainer: $maintainer" && cat "$packaging/debian/control"; } >"$work/debian/control"

# Debian's zsh looks for packages' completions in a folder of its own.
logged install "$root/build" make install DESTDIR="$tree" prefix=/usr \
    zshcompletiondir=/usr/share/zsh/vendor-completions
strip --remove-section=.comment --remove-section=.note "$tree/usr/bin/frametail"
install -m 644 "$root/README.md" "$root/CHANGELOG.md" "$work/debian/changelog" "$documents"
install -m 644 "$root/LICENSE" "$documents/copyright"
gzip -9n "$documents/changelog" "$tree"/usr/share/man/man?/*
(cd "$tree" && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)

logged dependencies "$work" dpkg-shlibdeps "$tree/usr/bin/frametail"
logged control "$work" dpkg-gencontrol -P"$tree"
archive=$packages/frametail_${version}_$(dpkg --print-architecture).deb
logged archive "$work" dpkg-deb --root-owner-group --build "$tree" "$archive"
say "made $archive"
