"""Checks that need a build of the C core of their own. docs/safety.md says how to run them."""
