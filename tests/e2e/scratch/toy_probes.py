"""A kind of probe that needs no onnx: a backend is a module that applies an op to 6 and 3."""

import functools

from opcov.plugin import Family, probes

ANSWERS = {"Add": 9, "Mul": 18, "Sub": 3}


class Probe:
    def __init__(self, backend, op):
        self.heading = probes.ProbeHeading(f"{op} T=int32", "", op, "", "T=int32")
        self.run = functools.partial(backend.compute, op, 6, 3)

    def judge(self, answer):
        if answer == ANSWERS[self.heading.op]:
            return probes.ProbeEnding(probes.PASSED)
        return probes.ProbeEnding(probes.FAILED, f"wrong answer: {answer}")


class Session:
    def __init__(self, target):
        self._backend = target.module(target.text)

    def batches(self):
        return [probes.Batch([op], op) for op in ANSWERS]

    def probes(self, batch):
        return [functools.partial(Probe, self._backend, batch.key)]


def export(name):
    return {"name.txt": name.encode()}


FAMILY = Family(probers={"toy": probes.Prober("backend", [], Session, export=export)})
