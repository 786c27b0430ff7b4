"""Reading tests' names and their runners' results."""

from opcov.model import cases
from opcov.model.cases import case_id, keys_of
from opcov.model.masking import masked
from opcov.model.reasons import MAX_MESSAGE
from opcov.syntax import junit, runner_text, runner_xml
from opcov.syntax.claims import ClaimedRows, claims_result
from opcov.syntax.labels import from_bazel, label_path, normal_label, test_fields

__all__ = [
    "MAX_MESSAGE",
    "ClaimedRows",
    "case_id",
    "cases",
    "claims_result",
    "from_bazel",
    "junit",
    "keys_of",
    "label_path",
    "masked",
    "normal_label",
    "runner_text",
    "runner_xml",
    "test_fields",
]
