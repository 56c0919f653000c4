"""Headless Firefox, driven over Marionette, its own remote protocol: JSON messages on a loopback socket."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 60  # Seconds.
_COMMAND = 0  # The first item of a message to Firefox.
_PREFERENCES = {
    "marionette.port": 0,  # Any free one, which Firefox then writes in the profile.
    "intl.accept_languages": "en",
    # Nothing in the background may use the network.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}
_ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf"  # Fixed by the WebDriver standard.
ENTER = "\ue007"


class Firefox:
    def __init__(self, connection):
        self._stream = connection
        self._receive()  # The greeting.
        self._call("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def _receive(self):
        """A message is its length in bytes, a colon, and JSON."""
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox has closed the connection"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def _call(self, command, **parameters):
        message = json.dumps([_COMMAND, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def find(self, selector):
        """Waits for the first element that matches."""
        return self._call("FindElement", using="css selector", value=selector)[_ELEMENT_KEY]

    def open(self, address):
        self._call("Navigate", url=address)

    def text(self, selector):
        return self._call("GetElementProperty", id=self.find(selector), name="textContent")

    def click(self, selector):
        self._call("ElementClick", id=self.find(selector))

    def type(self, selector, keys):
        box = self.find(selector)
        self._call("ElementClear", id=box)
        self._call("ElementSendKeys", id=box, text=keys)

    def evaluate(self, expression):
        return self._call("ExecuteScript", script=f"return {expression}", args=[])


def _port_of(process, profile):
    announcement = profile / "MarionetteActivePort"
    deadline = time.monotonic() + PATIENCE
    while not (announcement.exists() and announcement.read_text().strip()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
        time.sleep(0.05)
    return int(announcement.read_text())


@contextmanager
def running(program, folder):
    """Firefox with its profile and home in `folder`. It aborts rather than connect to another computer."""
    profile = folder / "profile"
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in _PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = ("127.0.0.1", _port_of(process, profile))
            with socket.create_connection(address, 2 * PATIENCE) as connection, connection.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
