#!/bin/sh
# Runs a Python module from runfiles, blind to the user's site-packages and PYTHON* variables.
case $0 in
  /*) self=$0 ;;
  *) self=$PWD/$0 ;;
esac
if [ -d "$self.runfiles" ]; then
  RUNFILES_DIR=$self.runfiles
fi
export RUNFILES_DIR="${RUNFILES_DIR:?cannot find the runfiles of $0}"
unset RUNFILES_MANIFEST_FILE

exec "$RUNFILES_DIR"/%{interpreter} -I -S -B -X utf8 -c '
import os, runpy, sys
imports, module = sys.argv.pop(1), sys.argv.pop(1)
sys.path[:0] = [os.path.join(os.environ["RUNFILES_DIR"], path) for path in imports.split(":")]
runpy.run_module(module, run_name="__main__", alter_sys=True)
' %{arguments} "$@"
