"""The neural network: one model, a population of them, and their speed."""
