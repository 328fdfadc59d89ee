#!/usr/bin/env bash
# Puts a Deno and its config in $RUNNER_TEMP/onionskin, off the PATH, so that the job keeps any Deno that it has.
# It comes from npm, which needs no unzip: Playwright's image has none.
set -euo pipefail
actions=$(cd "$(dirname "$0")" && pwd)
tools="$RUNNER_TEMP/onionskin"
rm -rf "$tools"
mkdir -p "$tools"
# Away from the checkout, whose .npmrc is the pull request's.
cd "$tools"
npm install --prefix . --ignore-scripts --no-audit --no-fund --loglevel=error deno@2.9.6
mv node_modules/@deno/*/deno* .
rm -rf node_modules package.json package-lock.json
./deno run --quiet --no-config --no-prompt -R -W -E "$actions/product_config.ts" .
./deno install --quiet --config deno.json
