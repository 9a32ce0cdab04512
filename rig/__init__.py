"""Runs a real Home Assistant with a simulated home, for the demo, the benchmark and the tests."""
