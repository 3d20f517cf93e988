"""One algorithm a file. None of them knows about files, stages or the C core."""
