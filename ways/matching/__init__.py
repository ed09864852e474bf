"""Event and Catalog to Matches, with one file for each kind of trigger."""
