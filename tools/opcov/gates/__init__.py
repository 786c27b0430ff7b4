"""The checks that can fail a build, and the checked-in files that they keep."""
