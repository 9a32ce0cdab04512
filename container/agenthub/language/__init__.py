"""Languages as data: the words that are understood, and the replies."""
