"""What has changed in a project, who changed it, and copies of what git cannot restore."""
