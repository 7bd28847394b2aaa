"""Every function, operation and tool, through each interface, on several shapes and two sizes."""
