# Runs the game itself. To accept its EULA, set the repository variable MCMASON_ACCEPT_EULA to true.
name: Contract on real servers

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  contract:
    if: vars.MCMASON_ACCEPT_EULA == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        flavor: [vanilla, paper]
    env:
      MCMASON_ACCEPT_EULA: ${{ vars.MCMASON_ACCEPT_EULA }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Require a Docker engine, without which the tests would skip
        run: docker info
      - run: pip install '.[dev]'
      - run: pytest tests/contract -k real-${{ matrix.flavor }} --timeout 1200
