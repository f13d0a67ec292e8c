name: Tests
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
permissions:
  contents: read
jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.10", torch: "torch==2.9.1" }
          - { python: "3.11", torch: "torch==2.14.1" }
          - { python: "3.13", torch: "torch" }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run ${{ matrix.torch }}
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
  newest: # an early warning: the newest release of everything, whatever the dev extra pins
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: .ci/run
        env:
          NEWEST: 1
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
  slow: # the benchmarks, and the tests that take long or download a model, on the newest torch
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 360
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run
        env:
          SLOW: 1
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
