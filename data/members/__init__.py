"""What is computed or kept for one member: pages of picks, comparisons, parsed messages and the export."""
