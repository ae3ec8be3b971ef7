"""Tuppence's part on a Ray cluster: it holds an attempt's nodes, and opens shells on them.

It runs in Ray's own Python, and may import only Ray and the standard library.
"""
