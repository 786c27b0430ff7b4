"""Imports what any program needs that has an absl main and one generated message."""

import absl.app
import google.protobuf.empty_pb2

__all__ = ["absl", "google"]
