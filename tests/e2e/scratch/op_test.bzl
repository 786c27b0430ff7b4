"""The scratch package's rules."""

load("//rules/private:python.bzl", "python_test")

def op_test(name, **kwargs):
    python_test(name = name, srcs = ["run_op.py"], imports = ["scratch"], module = "run_op", **kwargs)

def _exported_model_impl(ctx):
    model = ctx.actions.declare_file(ctx.label.name + ".onnx")
    ctx.actions.symlink(output = model, target_file = ctx.file.src)
    return [DefaultInfo(files = depset([model]))]

exported_model = rule(
    implementation = _exported_model_impl,
    attrs = {"src": attr.label(allow_single_file = True)},
)
