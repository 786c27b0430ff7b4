"""Reading tests' names and their runners' results."""

from opcov.model import cases
from opcov.model.axes import AXIS_KEYS, chosen_axes
from opcov.model.cases import case_id, keys_of
from opcov.model.masker import Masker
from opcov.model.masking import masked
from opcov.model.reasons import MAX_MESSAGE
from opcov.syntax import junit, runner_text, runner_xml
from opcov.syntax.claims import Claim, claims_result
from opcov.syntax.labels import from_bazel, label_path, normal_label, test_fields

__all__ = [
    "AXIS_KEYS",
    "MAX_MESSAGE",
    "Claim",
    "Masker",
    "case_id",
    "cases",
    "chosen_axes",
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
