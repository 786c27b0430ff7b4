"""The one error that bad input raises."""

from opcov.proto.facts_pb2 import Origin


class InputError(Exception):
    """Something that the user can fix: it names the place, the problem and the remedy."""

    def __init__(self, place: str, problem: str, remedy: str) -> None:
        super().__init__(place, problem, remedy)
        self.place = place
        self.problem = problem
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}\n  {self.remedy}"


def place(origin: Origin) -> str:
    """Spells an origin as `file:line`, the way editors and terminals link it."""
    if origin.line:
        return f"{origin.file}:{origin.line}"
    return origin.file or origin.label


def excerpt(text: str, limit: int = 80) -> str:
    """Quotes a user's text for a message, on one line and cut to a readable length."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def printable(line: str) -> str:
    """Returns a line with whatever a terminal would act on written as an escape."""
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)
