"""The action that reads inputs into facts, and the provider that carries them."""

visibility("//...")

OpFactsInfo = provider(
    doc = "Facts for a `coverage_report` to join.",
    fields = {"facts": "A depset of files, each a serialized `opcov.Facts` message."},
)

TOOL_ATTRS = {
    "_opcov": attr.label(default = "//tools/opcov", executable = True, cfg = "exec"),
}

def _fixed(name, value):
    if type(value) == "select":
        fail("the %s cannot be a select(). Declare a target for each choice." % name)
    return value

def flags(name, values):
    """Returns `--name=value` for each value that is set. A dict gives `--name=key=value`."""
    if type(values) == "dict":
        values = ["%s=%s" % (key, _fixed(name, value)) for key, value in values.items()]
    return ["--%s=%s" % (name, value) for value in _fixed(name, values) if _fixed(name, value)]

def run_opcov(ctx, *, command, options, inputs, output, mnemonic, progress_message, flag = None, more_inputs = []):
    """Runs `opcov` in an action.

    Args:
      ctx: The rule context, with `TOOL_ATTRS`.
      command: The subcommand.
      options: Its flags, other than those that name files.
      inputs: A dict from the start of a flag, such as `--records=`, to a depset of its files.
        With `flag`, the keys are the start of a value, such as `cpu=`.
      output: The file or the folder to write.
      mnemonic: The action's mnemonic.
      progress_message: The action's progress message.
      flag: A flag to give once for all the files, where they can be many: argparse's time grows
        with the square of the number of flags.
      more_inputs: Files that the action reads, and that `inputs` does not name: a list or a depset.
    """

    # A param file holds one argument a line, so users' text, which can span lines, stays out.
    head = ctx.actions.args().add(command).add_all(options)
    head.add_all([output], format_each = "--output-dir=%s" if output.is_directory else "--output=%s", expand_directories = False)
    files = ctx.actions.args().use_param_file("--flagfile=%s").set_param_file_format("multiline")
    for start, members in inputs.items():
        if flag:
            files.add_all(flag, members, format_each = start.replace("%", "%%") + "./%s")
        else:
            files.add_all(members, format_each = start.replace("%", "%%") + "%s")
    ctx.actions.run(
        executable = ctx.executable._opcov,
        arguments = [head, files],
        inputs = depset(transitive = inputs.values() + [more_inputs if type(more_inputs) == "depset" else depset(more_inputs)]),
        outputs = [output],
        execution_requirements = {"block-network": ""},
        mnemonic = mnemonic,
        progress_message = progress_message,
        toolchain = None,
    )

def extract(ctx, name, inputs = {}, options = [], flag = None, more_inputs = []):
    """Reads some inputs into one file of facts.

    Args:
      ctx: The rule context, with `TOOL_ATTRS`.
      name: What is read. It is unique within the target.
      inputs: As for `run_opcov`.
      options: As for `run_opcov`.
      flag: As for `run_opcov`.
      more_inputs: As for `run_opcov`.

    Returns:
      The file.
    """
    facts = ctx.actions.declare_file("%s.facts/%s.pb" % (ctx.label.name, name))
    run_opcov(
        ctx,
        command = "extract",
        options = flags("label", [ctx.label]) + options,
        inputs = inputs,
        flag = flag,
        more_inputs = more_inputs,
        output = facts,
        mnemonic = "OpcovExtract",
        progress_message = "Reading %s for %%{label}" % name,
    )
    return facts
