"""A test that cannot be built, which shows that a report only lists its tests."""

unbuilt_test = rule(implementation = lambda ctx: fail(ctx.label, "was analyzed"), test = True)
