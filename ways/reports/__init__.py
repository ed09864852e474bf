"""What the commands print of a Plan, a catalog or a past session."""
