"""Scripts and routines: the actions as functions, with every call going through the door."""
