#!/bin/sh
# Makes static/vendor again from the npm registry. Only a change of version needs it.
set -eu
out=$(cd "$(dirname "$0")" && pwd)/static/vendor
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
npm install --silent --prefix . esbuild@0.28.2 preact@10.29.8 htm@3.1.1 \
    @noble/hashes@2.5.1 @noble/ed25519@3.2.0

bundle() {
    node_modules/.bin/esbuild --bundle --minify --format=esm --log-level=warning \
        --banner:js="// Made by vendor.sh. See LICENSES.txt." --outfile="$out/$1"
}

bundle preact.js <<'END'
import htm from "htm";
import { h } from "preact";
export const html = htm.bind(h);
export { createContext, render } from "preact";
export * from "preact/hooks";
END

bundle noble.js <<'END'
import { hashes } from "@noble/ed25519";
import { sha512 } from "@noble/hashes/sha2.js";
hashes.sha512 = sha512;
export { verify } from "@noble/ed25519";
export { hmac } from "@noble/hashes/hmac.js";
export { sha256 } from "@noble/hashes/sha2.js";
export { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
END

for name in preact htm @noble/hashes @noble/ed25519; do
    printf '==== %s ====\n\n' "$name"
    cat "node_modules/$name/LICENSE"
    echo
done >"$out/LICENSES.txt"
