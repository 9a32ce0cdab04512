"""Injects faults between a real Home Assistant and a real hub, and checks the hub's promises after each."""
