"""Rollbook against two baselines. Run `python -m benchmarks`; docs/performance.md explains."""
