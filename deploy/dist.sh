#!/bin/sh
# Usage: dist.sh VERSION OS/ARCH...
# Fills dist/ with an archive for each platform, a .deb for each Linux one, and their checksums.
set -eu
cd "$(dirname "$0")/.."
version=$1
shift
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Debian's versions start with a digit, and ~ sorts an untagged build before every release.
case $version in
v[0-9]*) deb_version=${version#v} ;;
*) deb_version=0~$version ;;
esac
deb_version=$(echo "$deb_version" | sed -e 's/-rc/~rc/' -e 's/-/+/g')

deb() {
	root=$work/deb-$arch
	doc=$root/usr/share/doc/walrock
	mkdir -p "$root/DEBIAN" "$root/usr/bin" "$root/lib/systemd/system" "$doc/examples"
	install -m 755 "$folder/walrock" "$root/usr/bin/"
	install -m 644 deploy/debian/walrock.service "$root/lib/systemd/system/"
	install -m 644 LICENSE "$doc/copyright"
	install -m 644 "$work/THIRD_PARTY_NOTICES" "$doc/"
	install -m 644 examples/tutorial/* "$doc/examples/"
	install -m 755 deploy/debian/postinst deploy/debian/prerm deploy/debian/postrm "$root/DEBIAN/"
	sed -e "s/@VERSION@/$deb_version/" -e "s/@ARCH@/$arch/" -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" deploy/debian/control >"$root/DEBIAN/control"
	dpkg-deb --root-owner-group -Zgzip --build "$root" "dist/walrock_${deb_version}_$arch.deb" >/dev/null
}

case "$*" in
*linux/*) command -v dpkg-deb >/dev/null || { echo 'Install dpkg, which builds the .deb.' >&2; exit 1; } ;;
esac
rm -rf dist
mkdir dist
deploy/notices.sh >"$work/THIRD_PARTY_NOTICES"
for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=walrock_${version}_${os}_$arch
	folder=$work/$name
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$folder/walrock" ./cmd/walrock
	cp -R LICENSE "$work/THIRD_PARTY_NOTICES" examples/tutorial "$folder/"
	tar -C "$work" -czf "dist/$name.tar.gz" "$name"
	[ "$os" != linux ] || deb
done
cd dist
shasum -a 256 walrock_* >SHA256SUMS
ls
