"""What a language model may decide: a plan, a table's metadata, a sheet's layout. Each is checked."""
