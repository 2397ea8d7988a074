"""From a scorer's scores to a page of picks, for one member or a group; and the questions of /start."""
