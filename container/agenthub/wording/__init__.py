"""Between a model's text and speech: cleaning, claims, personality and rewriting."""
