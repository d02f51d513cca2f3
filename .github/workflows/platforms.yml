# Runs the tests on real machines of every platform.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.machine }}, Python ${{ matrix.python }}, JDK ${{ matrix.jdk }}
    runs-on: ${{ matrix.machine }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        machine: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
        python: ["3.11", "3.14"]
        include:
          - { python: "3.11", jdk: "17" }
          - { python: "3.14", jdk: "25" }
    steps:
      - uses: actions/checkout@v5
        with:
          # A test builds the example plugin as the first release did.
          fetch-depth: 0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.jdk }}
          cache: gradle
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: rustup component add clippy rustfmt
      # Each system's own shell finds gradlew or gradlew.bat.
      - run: ./gradlew check --continue -Ppython=python
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: reports-${{ matrix.machine }}-${{ matrix.python }}
          path: |
            **/build/reports/tests
            **/hs_err_pid*.log
