# Copy this to .github/workflows/, and change //docs:coverage and docs/baseline.json to yours.
name: Operator coverage

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  coverage:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Check the checked-in report, the ratchet and the minimums
        run: bazel test //docs:all

      - name: Run the suites
        id: observe
        if: ${{ !cancelled() }}
        run: bazel run //docs:coverage_observe -- --output-dir="$RUNNER_TEMP/observed"

      - name: Compare what happened with the baseline
        if: ${{ !cancelled() && steps.observe.outcome == 'success' }}
        run: >
          bazel run @rules_opcov//tools/opcov --
          diff docs/baseline.json "$RUNNER_TEMP/observed/coverage.json"
          --output "$RUNNER_TEMP/observed/diff.md"

      - name: Show the difference
        if: ${{ !cancelled() && steps.observe.outcome == 'success' }}
        run: cat "$RUNNER_TEMP/observed/diff.md" >> "$GITHUB_STEP_SUMMARY"

      # A pull request from a fork has no right to comment. The step above serves it.
      - name: Comment on the pull request
        if: >-
          !cancelled() && steps.observe.outcome == 'success' &&
          github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          # All workflows comment as one user, so this one knows its own by a hidden first line.
          MARK: <!-- operator coverage, by ${{ github.workflow }} -->
        shell: bash
        run: |
          body=$RUNNER_TEMP/comment.md
          { echo "$MARK"; cat "$RUNNER_TEMP/observed/diff.md"; } > "$body"
          issues=repos/$GITHUB_REPOSITORY/issues
          own=$(gh api "$issues/$NUMBER/comments" --paginate --jq '
            .[] | select(.user.login == "github-actions[bot]")
            | select(.body | startswith(env.MARK)) | .id' | tail -n 1)
          if [ -n "$own" ]; then
            gh api "$issues/comments/$own" --method PATCH --field "body=@$body" --silent
          else
            gh api "$issues/$NUMBER/comments" --method POST --field "body=@$body" --silent
          fi

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.observe.outcome == 'success' }}
        with:
          name: operator-coverage
          path: ${{ runner.temp }}/observed
