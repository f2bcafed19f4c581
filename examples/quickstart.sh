#!/usr/bin/env bash
# Builds hashwood, makes a key, signs a real file, verifies it, and shows a changed copy being refused.
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root"

if ! command -v cargo > /dev/null; then
    echo "error: cargo is not on the PATH; install Rust first" >&2
    exit 2
fi

# Cargo says where the program is, wherever its target folder is configured to be.
program=$(cargo build --release --locked --package hashwood-cli --message-format json-render-diagnostics |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')

work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT
cd "$work"

hashwood() {
    printf '\n$ hashwood %s\n' "$*"
    "$program" "$@"
}

# The release to sign is the program itself.
cp "$program" release.bin

hashwood keygen --out release.key
hashwood sign --key release.key release.bin
hashwood verify --pub release.key.pub release.bin

printf '\nNow a copy with one more byte:\n'
cp release.bin changed.bin
printf '!' >> changed.bin
status=0
hashwood verify --pub release.key.pub --sig release.bin.sig changed.bin || status=$?
if [[ $status -ne 1 ]]; then
    echo "error: verifying the changed copy exited $status, not 1" >&2
    exit 1
fi

printf '\nThe changed copy was refused, as it must be. The program is at %s\n' "$program"
