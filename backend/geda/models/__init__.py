"""Language and embedding models. `clients.connect` and `embeddings.load_embedder` are the ways in."""
