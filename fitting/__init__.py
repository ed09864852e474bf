"""Fitting and measuring ways/meaning/weights.npz. See README.md."""
