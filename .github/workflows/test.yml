name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # With a display, the editor suite runs in desktop VS Code.
          - os: ubuntu-latest
            command: xvfb-run --auto-servernum npm test
          - os: macos-latest
            command: npm test
          # The browser tests need code-server, which does not run on Windows.
          - os: windows-latest
            command: npm test -- --skip browser
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
      - run: ${{ matrix.command }}
        shell: bash
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-${{ matrix.os }}
          path: .cache/failures
          include-hidden-files: true
          if-no-files-found: ignore

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci --ignore-scripts
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: transcript-lens-vsix
          path: '*.vsix'
          if-no-files-found: error
