name: Versions and systems

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  versions:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        set: [oldest-read-only, oldest, pinned, newest]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Let sandboxes start
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap socat
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:versions -- ${{ matrix.set }}
      - run: npm run test:slow
        if: ${{ matrix.set == 'pinned' && !cancelled() }}

  systems:
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
            tests: tests
          - os: windows-latest
            tests: tests/call/streams.test.ts tests/files tests/process/systems.test.ts tests/review/merge.test.ts tests/structured
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install what the tests need
        if: ${{ runner.os == 'macOS' }}
        run: |
          brew install bash fish pre-commit socat
          printf '#!/bin/sh\nexec "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" "$@"\n' > "$(brew --prefix)/bin/chromium"
          chmod +x "$(brew --prefix)/bin/chromium"
      - run: npm test -- ${{ matrix.tests }}
      - name: Try the guards on the pinned executables
        if: ${{ !cancelled() }}
        shell: bash
        run: PATH="$PWD/tests/vendors/node_modules/.bin:$PATH" node bin/cli-agents.js doctor --verify
