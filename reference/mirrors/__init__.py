"""Other libraries' interfaces, quirks included, on top of an engine.

The *source* of a mirror is the code that it stands in for, and whose results it must have.
"""
