"""Timings beside peers, and simulations. Run `make benchmarks`."""
