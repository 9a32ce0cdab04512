"""Views on how a sentence is understood and routed. None has an effect, or asks a model to answer."""
