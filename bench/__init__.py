"""Speed and memory, as ratios measured side by side. docs/benchmarks.md has the method."""
