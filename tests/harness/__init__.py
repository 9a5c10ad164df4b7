"""Real servers and sites, as processes. The benchmarks use them too."""
