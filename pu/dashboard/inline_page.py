"""Pages that hold their own script and style: the exported copy, and the notice that the dashboard has stopped."""

from base64 import b64encode
from hashlib import sha256

from pu.dashboard import assets

_STOPPED_SCRIPTS = ("labels", "labels-health", "dom", "stopped")


def _csp_hash(text: str) -> str:
    """The source that allows exactly this script or style in a Content-Security-Policy."""
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def policy(script: str, style: str) -> str:
    """A Content-Security-Policy under which only these two apply, and nothing is fetched."""
    return (
        f"default-src 'none'; script-src {_csp_hash(script)}; style-src {_csp_hash(style)};"
        " img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def stopped_page() -> tuple[str, str]:
    """What a browser is shown at an address from an earlier run, and its policy. It holds nothing of the archive."""
    script = "\n".join([*(assets.read(f"{name}.js") for name in _STOPPED_SCRIPTS), "drawStoppedPage();"])
    style = assets.style()
    html = assets.document(f"<style>{style}</style>", f"<script>{script}</script>")
    return html, f"{policy(script, style)}; frame-ancestors 'none'"
