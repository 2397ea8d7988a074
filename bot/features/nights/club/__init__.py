"""A film club: rounds of movie nights on a schedule, its queue, its role, its figures, and its spreadsheets."""
