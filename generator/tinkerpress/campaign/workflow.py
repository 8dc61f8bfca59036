"""The GitHub Actions workflow that publishes a campaign."""

import re

from tinkerpress.engine.content import read_content_text
from tinkerpress.errors import create_error

WORKFLOW_PATH = ".github/workflows/pages.yml"
_REPOSITORY_URL_PATTERN = re.compile(
    r"""(?:(?P<scheme>https?|ssh)://)?
    (?:[^@/\s]+@)?                            # user or token, which must not be published
    (?P<host>[\w-]+(?:\.[\w-]+)+)(?(scheme)(?P<port>:\d+)?)[:/]/?
    (?P<path>[\w.~-]+(?:/[\w.~-]+)+?)
    (?:/(?:-/)?(?:tree|blob)/\S*)?/?(?:[?\#]\S*)?  # suffix of a URL copied from a browser
    """,
    re.VERBOSE | re.ASCII,
)


def render_workflow(repository_url: str) -> str:
    """Return a workflow that installs Tinkerpress from `repository_url`, a web or clone URL."""
    match = _REPOSITORY_URL_PATTERN.fullmatch(repository_url.strip())
    if not match:
        raise create_error(
            f'--github "{repository_url}" is not the address of a repository.',
            "Give the one that you got Tinkerpress from, such as "
            "https://github.com/NAME/tinkerpress.",
        )
    # GitHub's runners have no SSH key, so the workflow always clones over HTTPS.
    port = match["port"] if match["port"] and match["scheme"] == "https" else ""
    https_url = f"https://{match['host']}{port}/{match['path']}"
    return read_content_text("starter", "pages.yml").replace("ADDRESS", https_url)
