"""Stands in for the file of this name in rules_cc."""

load(":stand_ins.bzl", _cc_shared_library = "cc_shared_library")

cc_shared_library = _cc_shared_library
