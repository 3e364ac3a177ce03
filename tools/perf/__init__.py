"""`make perf`: the speed and memory figures of docs/performance.md."""
