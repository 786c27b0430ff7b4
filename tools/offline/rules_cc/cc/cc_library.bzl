"""Stands in for the file of this name in rules_cc."""

load(":stand_ins.bzl", _cc_library = "cc_library")

cc_library = _cc_library
