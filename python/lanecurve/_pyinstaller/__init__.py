"""Tells PyInstaller what it cannot see by reading imports. It finds this folder by an entry point."""

import os


def hook_folders() -> list[str]:
    return [os.path.dirname(__file__)]
