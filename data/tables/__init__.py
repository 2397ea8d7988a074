"""Files as people really save them, read into rows: the part that datasets and members' exports have in common."""
