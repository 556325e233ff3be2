#!/bin/sh
# Prints the licences of all that is linked into walrock for Linux or macOS. It fails on a module that has none.
set -eu
cd "$(dirname "$0")/.."

section() {
	title=$1
	files=$(find "$2" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'patents*' \) | sort)
	[ -n "$files" ] || { echo "$title has no licence file." >&2; exit 1; }
	printf '\n\n======== %s ========\n' "$title"
	echo "$files" | while IFS= read -r file; do
		echo
		cat "$file"
	done
}

format='{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}'
linux=$(GOOS=linux go list -deps -f "$format" ./cmd/walrock)
darwin=$(GOOS=darwin go list -deps -f "$format" ./cmd/walrock)

echo "walrock includes the software below, unchanged. The source of each module is at the address that is its name,"
echo "and 'go mod download NAME@VERSION' fetches it."
# Some distributions move Go's own licence out of GOROOT. Its x/sys has the same text.
section "The Go standard library" "$(go list -m -f '{{.Dir}}' golang.org/x/sys)"
printf '%s\n%s\n' "$linux" "$darwin" | sort -u | while read -r module version dir; do
	section "$module $version" "$dir"
done
