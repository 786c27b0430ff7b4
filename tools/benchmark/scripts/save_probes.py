"""Writes the model and the inputs of every ONNX probe to a file, for `run_models.py`."""

import pathlib
import pickle
import sys

from opcov.families.onnx.probing.session import Session
from opcov.plugin.probes import Target

session, saved = Session(Target("reference", __import__)), []
for batch in session.batches():
    for probe in filter(None, (make() for make in session.probes(batch))):
        feeds = {name: port.value for name, port in probe.example.feeds().items()}
        saved.append((probe.model.SerializeToString(), feeds))
pathlib.Path(sys.argv[1]).write_bytes(pickle.dumps(saved))
