from fleets import Fleet


class Slurm(Fleet):
    def arguments(self):
        return ["--slurm"]

    def leftovers(self):
        """Jobs in the queue, and files for them in the homes here and on the login node."""
        kept = [self.server.folder.glob(f"*/.tuppence/{name}/*") for name in ("attempts", "slurm")]
        queued = self.server.run("squeue", "--noheader", "--format=%j").split()
        return [*queued, *(path for paths in kept for path in paths)]
