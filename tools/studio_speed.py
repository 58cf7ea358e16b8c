"""Measures the studio in Chromium, beside `rulecore lint` and a bare Pyodide, in one run.

    python tools/studio_speed.py [--rounds 7]

It needs `chromium` on the PATH, and `npm ci` for the bare Pyodide. Each figure is the median of its
rounds, by the clock on the wall. Everything is built and cached first.
"""

import argparse
import functools
import http.server
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from revisions import ROOT

RULES = """\
extends danger-game

variant "Lucky seven"

rule sevens_pay after roll when sum(event.dice) == 7
  earn(event.player, 10_000)
"""
COMMAND = [sys.executable, "-m", "rulecore"]
# From the keystroke until the top bar says what the check found.
WATCH_STATUS = """() => {
  const status = document.getElementById("status");
  addEventListener("beforeinput", () => (window.typed = performance.now()), { once: true });
  window.shown = new Promise((resolve) => new MutationObserver(() =>
    resolve(performance.now() - window.typed)).observe(status, { childList: true }));
}"""
FIRST_CHOICE = """() => new Promise((resolve) => setInterval(() =>
  frames[0]?.document.querySelector("#action [data-option]") && resolve(performance.now()), 20))"""
BARE_START = """async () => {
  const source = `import { loadPyodide } from "${location.origin}/pyodide/pyodide.mjs";
    await loadPyodide(); postMessage("");`;
  const began = performance.now();
  const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  await new Promise((resolve) => (new Worker(address, { type: "module" }).onmessage = resolve));
  return performance.now() - began;
}"""
ONE_LOAD = """async (text) => {
  const rulecore = await (await import("/rulecore.js")).start();
  const began = performance.now();
  await rulecore.call("load", { ruleset: "mine.rules", files: { "mine.rules": text } });
  return performance.now() - began;
}"""


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def lint_process(folder):
    began = time.perf_counter()
    subprocess.run([*COMMAND, "lint", "mine.rules"], cwd=folder, check=True, capture_output=True)
    return 1000 * (time.perf_counter() - began)


def edits(page, folder, rounds):
    """Each round makes a mistake and mends it to a text that has not been checked before."""
    made, mended, lints = [], [], []
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+End")
    for number in range(rounds):
        for times, text in ((made, f"\nsetting extra{number} = target_points + "), (mended, "1")):
            page.locator("#studio:not(.untried) .badge, #status.error").first.wait_for()
            page.wait_for_timeout(4000)
            page.evaluate(WATCH_STATUS)
            page.keyboard.insert_text(text)
            times.append(page.evaluate("window.shown"))
        page.get_by_text("in 20 trial games").first.wait_for()
        page.wait_for_timeout(4000)
        lints.append(lint_process(folder))
    return [statistics.median(each) for each in (made, mended, lints)]


def start(browser, file):
    """Milliseconds until the first screen, and until the first choice."""
    page = browser.new_context(offline=True).new_page()
    page.goto(file.as_uri(), wait_until="commit")
    page.locator(".welcome .primary").dispatch_event("click")
    shown = page.evaluate("performance.now()")
    playable = page.evaluate(FIRST_CHOICE)
    page.context.close()
    return shown, playable


def fresh(browser, address, script, *arguments):
    page = browser.new_context().new_page()
    page.goto(address)
    took = page.evaluate(script, *arguments)
    page.context.close()
    return took


def measure(folder, browser, address, rounds):
    file = folder / "mine.html"
    print(f"The published file is {file.stat().st_size / 1e6:.1f} MB")
    runs = [
        (
            *start(browser, file),
            fresh(browser, address, BARE_START),
            fresh(browser, address, ONE_LOAD, RULES),
        )
        for _ in range(rounds)
    ]
    shown, playable, bare, load = map(statistics.median, zip(*runs, strict=True))
    print(f"Its first screen shows after {shown:.0f} ms, and it is playable after {playable:.0f}")
    print(f"A bare Pyodide starts in {bare:.0f} ms, and one load takes {load:.0f}")
    print(f"  playable / (bare + load): {playable / (bare + load):.2f}")

    command = [*COMMAND, "studio", "mine.rules", "--port", "0"]
    studio = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    try:
        local = re.search(r"http\S+", studio.stdout.readline())[0]
        for host, opened in (("A published file", file.as_uri()), ("The local host", local)):
            page = browser.new_context().new_page()
            page.set_default_timeout(90_000)
            page.goto(opened)
            if opened != local:
                page.get_by_text("Edit the rules").first.click()
            page.locator("#tab-play").click()
            made, mended, lint = edits(page, folder, rounds)
            page.context.close()
            print(f"{host}, beside `rulecore lint` at {lint:.0f} ms")
            print(f"  a mistake shows in {made:.0f} ms: {made / lint:.2f}")
            print(f"  that there is none shows in {mended:.0f} ms: {mended / lint:.2f}")
    finally:
        studio.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        (folder / "mine.rules").write_text(RULES)
        (folder / "pyodide").symlink_to(ROOT / "node_modules/pyodide")
        for arguments in (
            ["publish", "mine.rules", "--output", "mine.html"],
            ["rpc", "--web=."],
        ):
            subprocess.run([*COMMAND, *arguments], cwd=folder, check=True, capture_output=True)
        handler = functools.partial(Quiet, directory=folder)
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            measure(folder, browser, f"http://127.0.0.1:{server.server_port}/", rounds)
            server.shutdown()


if __name__ == "__main__":
    main()
