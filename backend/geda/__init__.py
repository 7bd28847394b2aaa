"""GEDA, the Generative Excel Data Assistant."""
