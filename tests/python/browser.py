"""Opens a page in headless Chromium, through the DevTools protocol on a pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import count

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
PROGRAM = next(filter(None, map(shutil.which, NAMES)), None)
OPTIONS = (
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # which cannot start as root
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--hide-scrollbars",
    # Neither the page nor the browser itself reaches a network.
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
PATIENCE = 120  # seconds
# `ink` is the share of a picture's pixels that are not white, and `colour` of those not grey.
SURVEY = """(async () => ({
  title: document.title,
  text: document.body.textContent,
  tags: [...new Set([...document.querySelectorAll('*')].map(element => element.localName))],
  styled: getComputedStyle(document.body).maxWidth != 'none',
  overflows: document.documentElement.scrollWidth > innerWidth,
  plots: await Promise.all([...document.images].map(async image => {
    const figure = image.closest('figure'), box = image.getBoundingClientRect();
    const plot = {title: figure.querySelector('h3').textContent, alt: image.alt, ink: 0, colour: 0,
                  width: box.width, height: box.height,
                  saves: figure.querySelector('a[download$=".svg"]')?.href == image.src};
    try { await image.decode(); } catch { return plot; }
    const canvas = new OffscreenCanvas(400, 250).getContext('2d');
    canvas.fillStyle = 'white';
    canvas.fillRect(0, 0, 400, 250);
    canvas.drawImage(image, 0, 0, 400, 250);
    const pixels = canvas.getImageData(0, 0, 400, 250).data;
    for (let at = 0; at < pixels.length; at += 4) {
      if (pixels[at] < 245) plot.ink += 4 / pixels.length;
      if (Math.abs(pixels[at] - pixels[at + 2]) > 30) plot.colour += 4 / pixels.length;
    }
    return plot;
  })),
}))()"""


@dataclass
class Page:
    title: str
    text: str
    tags: list
    styled: bool
    overflows: bool
    plots: list
    complaints: list


class Browser:
    def __init__(self):
        self._home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        # Chromium reads the protocol from descriptor 3, and writes it to 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh"]
        self._process = subprocess.Popen(
            [*shell, PROGRAM, *OPTIONS, f"--user-data-dir={self._home.name}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={"PATH": os.environ["PATH"], "HOME": self._home.name},
        )
        self._numbers, self._unread, self._events, self._tab = count(1), bytearray(), [], None
        target = self._call("Target.createTarget", url="about:blank")
        self._tab = self._call("Target.attachToTarget", flatten=True, **target)["sessionId"]
        for domain in ("Page", "Runtime", "Log", "Network"):
            self._call(f"{domain}.enable")

    def close(self):
        """Chromium ends when its pipe closes."""
        try:
            self._process.communicate(timeout=20)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._log.close()
        self._home.cleanup()

    def _receive(self):
        pipe = self._process.stdout.fileno()
        while (end := self._unread.find(0)) < 0:
            more = select.select([pipe], [], [], PATIENCE)[0] and os.read(pipe, 1 << 20)
            if not more:
                self._log.seek(0)
                raise RuntimeError(f"Chromium does not answer: {self._log.read().decode()[-2000:]}")
            self._unread += more
        message = json.loads(self._unread[:end])
        del self._unread[: end + 1]
        if "method" in message:
            self._events.append(message)
        return message

    def _call(self, method, **parameters):
        request = {"id": next(self._numbers), "method": method, "params": parameters}
        if self._tab:
            request["sessionId"] = self._tab
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != request["id"]:
            pass
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise RuntimeError(f"{method}: {answer}")
        return answer["result"]

    def _complaints(self, address):
        for event in self._events:
            method, about = event["method"], event["params"]
            if method == "Log.entryAdded" and about["entry"]["level"] in {"warning", "error"}:
                yield f"console: {about['entry']['text'][:300]}"
            elif method in {"Runtime.exceptionThrown", "Runtime.consoleAPICalled"}:
                yield f"script: {about}"
            elif method == "Network.loadingFailed":
                yield f"failed request: {about['errorText']}"
            elif method == "Network.requestWillBeSent":
                url = about["request"]["url"]
                if url != address and not url.startswith("data:"):
                    yield f"outside request: {url}"

    def open(self, file, width=1280):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self._call("Emulation.setDeviceMetricsOverride", **screen)
        self._events.clear()
        address = file.resolve().as_uri()
        self._call("Page.navigate", url=address)
        while not any(event["method"] == "Page.loadEventFired" for event in self._events):
            self._receive()
        survey = self._call(
            "Runtime.evaluate", expression=SURVEY, awaitPromise=True, returnByValue=True
        )
        return Page(**survey["result"]["value"], complaints=list(self._complaints(address)))

    def screenshot(self):
        """All of the open page, as a PNG."""
        whole = self._call("Page.getLayoutMetrics")["cssContentSize"] | {"scale": 1}
        picture = self._call("Page.captureScreenshot", captureBeyondViewport=True, clip=whole)
        return base64.b64decode(picture["data"])
