from fleets import Fleet


class Local(Fleet):
    def add(self):
        """This machine is a fleet from the start."""
