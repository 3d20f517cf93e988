"""One algorithm a file. None of them knows about files, classes or the C core."""
