"""The parts of bench/loader.py that are the same for every loader."""
