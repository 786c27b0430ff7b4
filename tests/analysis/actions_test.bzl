"""An analysis test of the actions that a target registers."""

_ActionsInfo = provider(doc = "A target's actions.", fields = ["actions"])

_actions = aspect(implementation = lambda target, _: [_ActionsInfo(actions = target.actions)])

def _actions_test_impl(ctx):
    found = []
    for action in ctx.attr.target[_ActionsInfo].actions:
        if action.mnemonic in ("FileWrite", "ParameterFileWrite"):
            continue
        inputs = [file.basename for file in action.inputs.to_list() if file.owner.package == ctx.label.package]
        found.append("%s(%s)" % (action.mnemonic, ", ".join(sorted(inputs))))
    return [AnalysisTestResultInfo(
        success = sorted(found) == sorted(ctx.attr.actions),
        message = "expected %s, but found %s" % (ctx.attr.actions, found),
    )]

actions_test = rule(
    implementation = _actions_test_impl,
    doc = "Checks each action's mnemonic, and which of this package's files it reads.",
    attrs = {
        "actions": attr.string_list(doc = "Each as `Mnemonic(input, input)`."),
        "target": attr.label(doc = "The target under test.", aspects = [_actions]),
    },
    analysis_test = True,
)

def helpers_are_hidden(public):
    """Fails to load unless every target so far is a public one, or is prefixed, private and manual.

    Args:
      public: The prefixes of the public targets' names.
    """
    for name, target in native.existing_rules().items():
        if not any([name.startswith(prefix) for prefix in public]):
            hidden = "manual" in target["tags"] and str(target["visibility"][0]).endswith(":private")
            if not (name.startswith("_") and hidden):
                fail("%s is neither public nor hidden" % name)
