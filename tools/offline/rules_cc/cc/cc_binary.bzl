"""Stands in for the file of this name in rules_cc."""

load(":stand_ins.bzl", _cc_binary = "cc_binary")

cc_binary = _cc_binary
