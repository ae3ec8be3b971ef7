from fleets import Fleet


class Ssh(Fleet):
    is_private = True

    def __init__(self, cli, server, hosts=("bob", "ada"), name="ssh"):
        super().__init__(cli, server)
        self.hosts = hosts
        self.name = name

    def arguments(self):
        return ["--ssh", *self.hosts, "--ssh-config", self.server.folder / "ssh_config"]

    def leftovers(self):
        return list(self.server.folder.glob("hosts/*/home/.tuppence/attempts/*"))
