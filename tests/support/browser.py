"""Starts Chromium and Firefox without a window, and works a page in either as a user would."""

import base64
import contextlib
import gc
import os
import shutil
import sys
import sysconfig
import warnings

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from harness import PRODUCERS
from serving import free_port, wait_until

FLAGS = [
    "headless",
    "disable-gpu",
    "disable-background-networking",
    "disable-component-update",
    "window-size=1300,900",
]


def chromium(*flags):
    options = webdriver.ChromeOptions()
    for flag in [*FLAGS, *flags] + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(f"--{flag}")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Page:
    """Each browser adds `go`, `script`, `press`, `resize` and `screenshot`."""

    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads

    def each(self, selector, expression):
        """Gives the value of an expression of `e` for each element."""
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})"
        return self.script(script, selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def wait_for(self, selector, words=""):
        wait_until(lambda: any(words in text for text in self.texts(selector)))

    def find(self, selector, number=0):
        self.wait_for(selector)
        return self.browser.find_elements("css selector", selector)[number]

    def click(self, selector, number=0):
        self.find(selector, number).click()

    def click_on(self, selector, words):
        self.wait_for(selector, words)
        self.click(selector, [words in text for text in self.texts(selector)].index(True))

    def type(self, selector, text, number=0):
        field = self.find(selector, number)
        field.clear()
        field.send_keys(text.replace("\n", webdriver.Keys.ENTER))

    def take_download(self, name):
        path = self.downloads / name
        wait_until(lambda: path.exists() and list(self.downloads.iterdir()) == [path])
        text = wait_until(path.read_text)
        path.unlink()
        return text


class ChromiumPage(Page):
    def go(self, address):
        self.browser.get(address)

    def script(self, text, *arguments):
        return self.browser.execute_script(text, *arguments)

    def press(self, *keys):
        """Presses the last key while the others are held."""
        actions = webdriver.ActionChains(self.browser, duration=0)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def screenshot(self):
        return self.browser.get_screenshot_as_png()


class FirefoxPage(Page):
    def go(self, address):
        self.browser.navigate(address)

    def script(self, text, *arguments):
        return self.browser.execute_script(text, arguments, sandbox=None)

    def press(self, *keys):
        actions = self.browser.actions.sequence("key", "keyboard")
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    def resize(self, width, height):
        self.browser.set_window_rect(width=width, height=height)

    def screenshot(self):
        return base64.b64decode(self.browser.screenshot(full=False))


@contextlib.contextmanager
def chromium_page(downloads):
    with chromium("ignore-certificate-errors") as browser:
        where = {"behavior": "allow", "downloadPath": str(downloads)}
        browser.execute_cdp_cmd("Browser.setDownloadBehavior", where)
        yield ChromiumPage(browser, downloads)


@contextlib.contextmanager
def firefox_page(downloads):
    environment = {"platbase": PRODUCERS.with_name("marionette")}
    sys.path.append(sysconfig.get_path("platlib", "venv", environment))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from marionette_driver.marionette import Marionette

    browser = Marionette(
        bin=shutil.which("firefox-esr") or shutil.which("firefox"),
        headless=True,
        port=free_port(),
        gecko_log=f"{downloads}.log",  # Marionette deletes what is there, even a device.
        prefs={"browser.download.folderList": 2, "browser.download.dir": str(downloads)},
    )
    try:
        browser.start_session({"acceptInsecureCerts": True})
        yield FirefoxPage(browser, downloads)
    finally:
        browser.cleanup()
        browser.instance = None  # Its profile removes itself, which it cannot once Python exits.
        gc.collect()
