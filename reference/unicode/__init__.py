"""What the oracles know about characters, frozen so that ids do not depend on what is installed."""
