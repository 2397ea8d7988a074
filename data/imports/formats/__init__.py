"""One reader for each service's export. `detect.read_export` chooses the reader and lists what the file says."""
