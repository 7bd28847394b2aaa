"""Planning with no model: an answer needs a proof, and all else is an offer."""
