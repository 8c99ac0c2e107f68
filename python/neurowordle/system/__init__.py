"""The machine: its devices, its memory, files on disk and signals."""
