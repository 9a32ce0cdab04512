"""What is to happen later, kept so that it outlives the process."""
