from fleets import Fleet

IMAGE = "localhost/busybox:1"


class Kubernetes(Fleet):
    has_python = False
    # See tests/servers/kubernetes.sh. The contract asks for machines, which ada cannot list.
    user = "bo"

    def arguments(self):
        kubeconfig = self.server.folder / f"{self.user}.kubeconfig"
        return ["--kubernetes", "--kubeconfig", kubeconfig, "--image", IMAGE]

    def leftovers(self):
        return self.kubectl("get", "jobs,pods", "--output=name").split()

    def kubectl(self, *words, stdin=""):
        """As the cluster's administrator."""
        return self.server.run("kubectl", "--kubeconfig=admin.kubeconfig", *words, stdin=stdin)
