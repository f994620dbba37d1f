name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
      - uses: mamba-org/setup-micromamba@v3
      # Without this setting, Ubuntu does not let a browser from outside its packages create a sandbox.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # These runners come with Chrome, Firefox and their drivers.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Windows'
        shell: pwsh
        run: $env:ChromeWebDriver, $env:GeckoWebDriver | Add-Content $env:GITHUB_PATH
      - run: cargo test --locked --no-fail-fast -- --test-threads 2
