"""A plug-in that needs the merge and `check`, and not only the action that reads its files."""

from opcov.plugin import Conventions, Deferred, Facts, Family, Format, Op, OpKey
from opcov.plugin.check import Model, ModelRules, Use


def defer(source, options):
    return Facts(deferred=[Deferred(linker="names", data=source.data())])


def link(facts, data, settings):
    for name in b" ".join(data).decode().split():
        facts.declarations.add(op=Op(name=name))
        facts.registrations.add(op=Op(name=name), backend="tpu")


def read_model(source, declarations):
    return Model({Use(OpKey("", name), 1, (), ()): [name] for name in source.text().split()})


NAMES = Format("op-names", ["kernels", "records"], [".names"], defer)
FAMILY = Family(
    formats=[NAMES],
    linkers={"names": link},
    models={NAMES: lambda: ModelRules(Conventions(), read_model, str)},
)
