// RUN: sh -c 'echo error: failed to legalize >&2; exit 1'
