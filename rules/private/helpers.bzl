"""What the macros have in common."""

visibility("//...")

def helper_name(name, role):
    """Returns the name of a macro's private target. No user should refer to it."""
    return "_%s_%s" % (name, role)

def helper_attrs(attrs):
    """Returns the attributes of a macro's private target, given those of its public one."""
    return attrs | {
        "tags": [tag for tag in attrs.get("tags") or [] if tag != "manual"] + ["manual"],
        "visibility": ["//visibility:private"],
    }
