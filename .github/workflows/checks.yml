# For forks on GitHub. This file is linted with actionlint, and has never run.
name: checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

# Most public known-answer files are not in the repository: see CONTRIBUTING.md. The tests that read them are
# skipped here, and a skip is a failure only where CI is set, so the steps below clear it.
jobs:
  wheels:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/wheels dist
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  try:
    needs: wheels
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: manylinux-x86_64 }
          - { runner: ubuntu-24.04-arm, platform: manylinux-aarch64 }
          - { runner: macos-15, platform: macos-arm64 }
          - { runner: macos-15-intel, platform: macos-x86_64 }
          - { runner: windows-2025, platform: windows-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - name: The wheels, with no compiler
        run: CI='' .ci/try-wheels dist ${{ matrix.platform }} ${{ matrix.platform }}-free-threaded
      - name: A source install with this system's compiler, and its back ends side by side
        run: |
          python -m pip install dist/lanecurve-*.tar.gz
          python -m lanecurve demo
          python -m lanecurve bench verify sign x25519-exchange --backends all --sizes 4096
