"""Fetching packs, and changing the record of them."""
