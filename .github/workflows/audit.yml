name: Audit

on:
  schedule:
    - cron: "17 5 * * 1"
  pull_request:
    paths: [Cargo.lock]
  workflow_dispatch:

permissions:
  contents: read

# The server ships only Rust dependencies. The npm packages are for tests and benchmarks.
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked cargo-audit
      - run: cargo audit
