"""Fitting and measuring ways/matching/meaning/weights.npz. See README.md."""
