name: Release

# A tag publishes. A run by hand builds and tries the binaries, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, file: onionskin-linux-x64 }
          - { runner: ubuntu-24.04-arm, file: onionskin-linux-arm64 }
          - { runner: macos-15, file: onionskin-macos-arm64 }
          - { runner: macos-15-intel, file: onionskin-macos-x64 }
          - { runner: windows-2025, file: onionskin-windows-x64.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    env:
      FILE: ${{ matrix.file }}
    steps:
      - uses: actions/checkout@v6
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task compile --output "$FILE"
      - name: Run it against an MCP client
        run: deno run -A scripts/smoke.ts "$FILE"
      - run: cp dist/THIRD_PARTY_LICENSES.txt .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.file }}
          path: |
            ${{ matrix.file }}
            THIRD_PARTY_LICENSES.txt
          if-no-files-found: error

  github:
    if: github.event_name == 'push'
    needs: [checks, binary]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - uses: actions/download-artifact@v8
        with:
          path: artifacts
      - name: Publish the binaries with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          mkdir release
          cp LICENSE artifacts/*/onionskin-* artifacts/onionskin-linux-x64/THIRD_PARTY_LICENSES.txt release/
          (cd release && sha256sum onionskin-* > SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" release/* --verify-tag --generate-notes

  jsr:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno publish

  npm:
    needs: github
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: Name the repository, which provenance requires
        run: npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      # Trusted publishing: npm trades the job's OIDC token for its own, and adds provenance. It needs npm 11.5.1.
      - run: npm publish --access public
      - name: List the server in the MCP registry
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - |
            tar -xz mcp-publisher
          ./mcp-publisher login github-oidc
          ./mcp-publisher publish
