"""Commands to devices: which order each entity gets, sending it, checking it, and the way back."""
