"""Reading tests' names and their runners' results."""

from opcov.model import cases
from opcov.model.cases import case_id, keys_of
from opcov.model.reasons import MAX_MESSAGE
from opcov.syntax import junit, runner_text, runner_xml
from opcov.syntax.labels import from_bazel, label_path, normal_label, test_fields
from opcov.syntax.outcomes import Gathering, Group, Kind

__all__ = [
    "MAX_MESSAGE",
    "Gathering",
    "Group",
    "Kind",
    "case_id",
    "cases",
    "from_bazel",
    "junit",
    "keys_of",
    "label_path",
    "normal_label",
    "runner_text",
    "runner_xml",
    "test_fields",
]
