"""Everything Usher keeps about members and films. Each module holds the queries of one subject."""
