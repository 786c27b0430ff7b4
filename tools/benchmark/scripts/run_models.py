"""Loads and runs some saved models on onnxruntime, and looks at no answer."""

import contextlib
import pathlib
import pickle
import sys

import onnxruntime

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = options.inter_op_num_threads = 1
options.log_severity_level = 4
for model, feeds in pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()):
    with contextlib.suppress(Exception):
        onnxruntime.InferenceSession(model, options, enable_fallback=False).run(None, feeds)
