"""Reads `.tflite` models, and says whether they will run."""
