"""Groups and movie nights in Discord: their cards, their controls and the timer's announcements."""
