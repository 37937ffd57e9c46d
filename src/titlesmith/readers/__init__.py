"""Papers from the files that authors have."""
