"""Wordle itself: a game's specification, its word lists, its notation and its boards."""
