"""What the browser's sheet viewer shows: a page of a sheet as it looks, also as a job would leave it."""
