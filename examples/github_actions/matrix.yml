# Each backend's tests run on their own machine, and one more job joins and judges the results.
name: Operator coverage of several backends

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  observe:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {backend: cpu, machine: ubuntu-latest, tag: -requires-gpu}
          - {backend: gpu, machine: self-hosted, tag: requires-gpu}
    runs-on: ${{ matrix.machine }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - run: >
          bazel run //docs:coverage_observe --
          --tag-filter=${{ matrix.tag }} --output-dir="$RUNNER_TEMP/observed"

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.backend }}
          path: ${{ runner.temp }}/observed

  gate:
    needs: observe
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - uses: actions/download-artifact@v7
        with:
          name: cpu
          path: ${{ runner.temp }}/jobs/cpu

      # Where a job is skipped on purpose, skip its download, and give --skipped-backend=gpu in
      # place of its --join. The baseline is then not updated.
      - uses: actions/download-artifact@v7
        with:
          name: gpu
          path: ${{ runner.temp }}/jobs/gpu

      - name: Join the results
        run: >
          bazel run //docs:coverage_observe -- --output-dir="$RUNNER_TEMP/joined"
          --join="$RUNNER_TEMP/jobs/cpu" --join="$RUNNER_TEMP/jobs/gpu"

      - name: Compare them with the baseline
        run: >
          bazel run @rules_opcov//tools/opcov --
          ratchet "$RUNNER_TEMP/joined/coverage.json" --baseline=docs/observed.json

      # To accept a change, or to protect a gain, commit the file that this uploads.
      - name: Write the next baseline
        id: next
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: >
          bazel run @rules_opcov//tools/opcov --
          ratchet "$RUNNER_TEMP/joined/coverage.json" --baseline=docs/observed.json --update

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.next.outcome == 'success' }}
        with:
          name: baseline
          path: docs/observed.json
