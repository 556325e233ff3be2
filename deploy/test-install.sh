#!/bin/sh
# Runs the tutorial's test, from outside the checkout, on the binary of the .deb in dist/ and on one that
# "go install" makes in a fresh clone. It installs nothing on this system.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

(cd "$checkout/dist" && shasum -a 256 --check SHA256SUMS)
dpkg-deb --extract "$checkout"/dist/walrock_*_"$(dpkg --print-architecture)".deb "$work/deb"

git clone --quiet "file://$checkout" "$work/clone"
GOBIN=$work/gobin go install -C "$work/clone" ./cmd/walrock
go test -C "$work/clone" -c -o "$work/e2e.test" ./e2e
rm -rf "$work/clone"

cd "$work"
for binary in deb/usr/bin/walrock gobin/walrock; do
	echo "$binary: $("$binary" version)"
	WALROCK_BIN=$work/$binary ./e2e.test -test.run '^TestTutorial$' -test.v | tee log
	grep -q '^--- PASS: TestTutorial ' log
done
