"""A simulated table with cards, hands and a camera, for the demo, the tests and the benchmarks."""
