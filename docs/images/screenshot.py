"""Photograph the page, with its own example and the real model: python docs/images/screenshot.py

Needs Playwright, and Chromium on PATH. The page uses system fonts: here Debian's fonts-inter and fonts-sil-charis.
"""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def photograph(url: str, output: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720}, device_scale_factor=1.5)
        page.goto(url, wait_until="networkidle")
        page.get_by_role("button", name="Try an example").click()
        page.get_by_role("button", name="Suggest titles").click()
        page.get_by_role("textbox", name="Title 1").wait_for(timeout=600_000)
        page.mouse.move(0, 0)
        page.screenshot(path=output, full_page=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="base")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("page.png"))
    arguments = parser.parse_args()
    command = [sys.executable, "-m", "titlesmith", "serve", "--port", "0", "--model", arguments.model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            photograph((re.search(r"http://\S+", said) or sys.exit(said))[0], arguments.output)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
