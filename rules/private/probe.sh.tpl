#!/bin/sh
# Runs `opcov probe` from runfiles, where a backend's sources and generated files lie side by side.
if [ -d "$0.runfiles" ]; then
  RUNFILES_DIR=$(cd "$0.runfiles" && pwd)
fi
export RUNFILES_DIR="${RUNFILES_DIR:?cannot find the runfiles of $0}" %{environment}
unset RUNFILES_MANIFEST_FILE

# This tells Bazel that a test heeds its shard.
: >"${TEST_SHARD_STATUS_FILE:-/dev/null}"

exec "$RUNFILES_DIR"/%{opcov} %{arguments} "$@"
