"""The computing that the library's functions share. Private: a team's function uses `Data` and `Rows`."""
