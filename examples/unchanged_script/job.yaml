name: unchanged
run: python count.py
persist: [state/]   # Copied away whenever it is whole, and put back for the next attempt.
