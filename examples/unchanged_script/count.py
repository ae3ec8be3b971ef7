"""A script that has never heard of Tuppence, and resumes from a file of its own.

tuppence run --detach job.yaml
tuppence preempt ID
tuppence logs -f ID
"""

import time
from pathlib import Path

state = Path("state/count.txt")
state.parent.mkdir(exist_ok=True)
done = int(state.read_text()) if state.exists() else 0

for count in range(done + 1, 31):
    time.sleep(1)
    state.write_text(str(count))
    print(f"counted to {count}")
