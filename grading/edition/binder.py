"""Links that open a file of a public git repository on Binder, Colab or a JupyterHub."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlencode, urlsplit

from grading.errors import Refusal


@dataclass(frozen=True)
class Repository:
    """A repository, as anyone may clone it. `ref` is a branch or a tag."""

    host: str
    path: str
    ref: str = "HEAD"

    @classmethod
    def parse(cls, address: str) -> "Repository":
        """Read an address from a browser or a clone button. A user name or token is dropped."""
        text = address.strip()
        if re.fullmatch(r"[\w-]+/[\w.-]+/?", text):
            text = f"github.com/{text}"
        if "://" not in text:
            text = re.sub(r"^([^/:]+@[^/:]+):/?", r"ssh://\1/", text, count=1)
        try:
            parts = urlsplit(text if "://" in text else f"https://{text}")
            # The port of an SSH address says nothing about the port for HTTPS.
            port = f":{parts.port}" if parts.port and parts.scheme.endswith("https") else ""
        except ValueError:
            parts, port = urlsplit(""), ""
        host = (parts.hostname or "").removeprefix("www.")
        path, _, ref = parts.path.strip("/").replace("/-/tree/", "/tree/").partition("/tree/")
        path = path.removesuffix(".git")
        depth = "" if host == "github.com" else "*"
        ref = unquote(ref) or "HEAD"
        pattern = rf"[\w-]+(\.[\w-]+)+ [\w.~-]+(/[\w.-]+){depth} [\w./+-]+"
        if not re.fullmatch(pattern, f"{host} {path} {ref}"):
            raise Refusal(
                "--repo takes the address of the edition's public repository, "
                "such as https://github.com/OWNER/NAME."
            )
        return cls(host + port, path, ref)

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.path}"

    @property
    def clone_arguments(self) -> list[str]:
        branch = [] if self.ref == "HEAD" else ["--branch", self.ref]
        return [*branch, f"{self.url}.git"]

    def hub_link(self, hub: str, file: str) -> str:
        """The address at which nbgitpuller fetches the repository to a hub, and opens `file`."""
        query = {"repo": self.url, "urlpath": f"lab/tree/{self.path.rpartition('/')[2]}/{file}"}
        query |= {"branch": self.ref} if self.ref != "HEAD" else {}
        return (
            f"{hub.rstrip('/').removesuffix('/hub')}/hub/user-redirect/git-pull?{urlencode(query)}"
        )

    def launch_links(self, file: str, hub: str = "") -> dict[str, str]:
        """By the name of the service. Colab opens notebooks only from GitHub."""
        links = {"JupyterHub": self.hub_link(hub, file)} if hub else {}
        links["Binder"] = self.binder_link(file)
        if self.host == "github.com":
            source = f"{self.path}/blob/{quote(self.ref, safe='')}/{quote(file)}"
            links["Colab"] = f"https://colab.research.google.com/github/{source}"
        return links

    def binder_link(self, file: str) -> str:
        """The address that starts JupyterLab on Binder with `file` open."""
        if self.host == "github.com":
            source = f"gh/{self.path}"
        elif self.host == "gitlab.com":
            source = f"gl/{quote(self.path, safe='')}"
        else:
            source = f"git/{quote(self.url + '.git', safe='')}"
        ref = quote(self.ref, safe="")
        return f"https://mybinder.org/v2/{source}/{ref}?urlpath=lab/tree/{quote(file)}"
