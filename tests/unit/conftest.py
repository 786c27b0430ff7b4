import hypothesis

from tests.support import opcov

__all__ = ["opcov"]

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")
