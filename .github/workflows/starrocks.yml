# The end-to-end suite against StarRocks' own image. Elsewhere it runs against the simulator.
name: Real StarRocks

on:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  e2e:
    name: StarRocks ${{ matrix.starrocks }}
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        starrocks: ["3.3", "3.5", "4.0"]
    env:
      CGO_ENABLED: "0"
      STARROCKS_VERSION: ${{ matrix.starrocks }}-latest
      WALROCK_STARROCKS: mysql://root@127.0.0.1:9030?http=127.0.0.1:8030
      # A real schema change takes far longer than a simulated one.
      WALROCK_PATIENCE: 5m
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Start StarRocks
        id: start
        run: docker compose up --wait
      - name: Conformance
        run: go test -C e2e -count=1 -run '^TestConformance' -v -timeout 20m
      - name: All other end-to-end tests
        if: ${{ !cancelled() && steps.start.outcome == 'success' }}
        run: go test -C e2e -count=1 -skip '^TestConformance' -parallel 4 -timeout 90m
      - name: StarRocks' log
        if: failure()
        run: docker compose logs --tail 500
