"""What the macros have in common."""

visibility("//...")

# Marks a report's own tests, which a suite of all the tests in their package takes in.
GATE_TAG = "opcov-gate"

def helper_name(name, role):
    """Returns the name of a macro's private target. No user should refer to it."""
    return "_%s_%s" % (name, role)

def helper_attrs(attrs):
    """Returns the attributes of a macro's private target, given those of its public one."""
    return attrs | {
        "tags": [tag for tag in attrs.get("tags") or [] if tag != "manual"] + ["manual"],
        "visibility": ["//visibility:private"],
    }
