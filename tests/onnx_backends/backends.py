"""The backends by name."""

NAMES = ("onnxruntime", "opencv", "reference")

# By backend and op: the absolute tolerance that the backend's own tests allow, where ONNX's is too
# tight for sums of many terms. onnxruntime has them in onnx_backend_test_series_overrides.jsonc.
OWN_TOLERANCES = {"onnxruntime": {"DFT": 1e-3, "STFT": 1e-4}}
