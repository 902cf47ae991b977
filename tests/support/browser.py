"""Starts Chromium without a window."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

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
