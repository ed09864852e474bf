echo The database has rows.
