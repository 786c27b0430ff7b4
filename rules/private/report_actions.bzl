"""The private rules behind `coverage_report`."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "flags", "run_opcov")
load(":inputs.bzl", "PLUGIN_FILE_ATTRS", "plugin_files", "plugin_flags")

visibility("//...")

def _facts(ctx):
    return {"": depset(transitive = [dep[OpFactsInfo].facts for dep in ctx.attr.deps])}

def _merge_impl(ctx):
    report = ctx.actions.declare_file(ctx.label.name + ".pb")
    run_opcov(
        ctx,
        command = "report",
        options = ["--format=pb"] + ctx.attr.settings + plugin_flags(ctx),
        more_inputs = plugin_files(ctx),
        flag = "--facts",
        inputs = _facts(ctx),
        output = report,
        mnemonic = "OpcovMerge",
        progress_message = "Merging facts for %{label}",
    )
    validations = []
    if ctx.attr.fail_on:
        validations.append(ctx.actions.declare_file(ctx.label.name + ".findings.txt"))
        run_opcov(
            ctx,
            command = "lint",
            options = flags("fail-on", ctx.attr.fail_on),
            inputs = {"--report=": depset([report]), "--known-findings=": depset(ctx.files.known_findings)},
            output = validations[0],
            mnemonic = "OpcovLint",
            progress_message = "Checking the findings of %{label}",
        )
    return [DefaultInfo(files = depset([report])), OutputGroupInfo(_validation = validations)]

_DEPS = {"deps": attr.label_list(allow_empty = False, providers = [OpFactsInfo])}

merged_report = rule(
    implementation = _merge_impl,
    doc = "The report as a message, from which every format is made.",
    attrs = TOOL_ATTRS | PLUGIN_FILE_ATTRS | _DEPS | {
        "fail_on": attr.string_list(),
        "known_findings": attr.label_list(allow_files = True),
        "settings": attr.string_list(),
    },
)

def _all_facts_impl(ctx):
    facts = ctx.actions.declare_file(ctx.label.name + ".pb")
    run_opcov(
        ctx,
        command = "extract",
        options = [],
        flag = "--facts",
        inputs = _facts(ctx),
        output = facts,
        mnemonic = "OpcovBundle",
        progress_message = "Bundling facts for %{label}",
    )
    return [DefaultInfo(files = depset([facts]))]

all_facts = rule(
    implementation = _all_facts_impl,
    doc = "A report's facts in one file, for a command that adds results to them.",
    attrs = TOOL_ATTRS | _DEPS,
)

def _badges_impl(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    run_opcov(
        ctx,
        command = "badges",
        options = [],
        inputs = {"": depset([ctx.file.report])},
        output = folder,
        mnemonic = "OpcovBadges",
        progress_message = "Drawing %{label}",
    )
    return [DefaultInfo(files = depset([folder]))]

badges = rule(
    implementation = _badges_impl,
    doc = "A folder with a badge for each backend.",
    attrs = TOOL_ATTRS | {"report": attr.label(allow_single_file = True)},
)
