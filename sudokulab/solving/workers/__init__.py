"""Supervised worker processes: the one way to run code that may hang, abort or eat memory."""
