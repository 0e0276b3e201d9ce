name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: .ci/core
      - run: go test ./cmd/ctx -run ReadmeLoop

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, systems]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write
    defaults:
      run:
        shell: bash -leo pipefail {0} # a login shell has micromamba's programs
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: release
          create-args: --channel conda-forge goreleaser=2.11.2 zig=0.15.2
      - run: goreleaser release --clean
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - name: Publish the binaries to npm, and then the launcher that needs them
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          CHANNEL: ${{ contains(github.ref_name, '-') && 'next' || 'latest' }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          for package in ./dist/npm/*-ctx-{linux,darwin,win32}-*.tgz ./dist/npm/*-ctx-[0-9]*.tgz; do
            npm publish --access public --tag "$CHANNEL" "$package"
          done
