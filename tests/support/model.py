"""The scripted model, which the tests share with the rig."""

from rig.scripted_model import call, calls, fails, hangs, raw_call, says, scripted_model, serve_posts

__all__ = ["call", "calls", "fails", "hangs", "raw_call", "says", "scripted_model", "serve_posts"]
