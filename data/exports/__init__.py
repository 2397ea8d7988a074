"""Members' exports from other services. `read_export` lists what a file says, and `interpret` makes a history of it."""
