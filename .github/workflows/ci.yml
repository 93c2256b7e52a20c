name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian packages Chromium and its driver as the tests expect them. Ubuntu has only a snap.
    container:
      image: rust:1.95-bookworm
      # --init reaps the processes that tests kill.
      options: --init --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: scripts/test

  # The tests need Linux. This keeps the code for other systems compiling.
  compile:
    strategy:
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 check --locked
