"""What can be told of a sentence that the parser did not understand: who should take it, and what it permits."""
