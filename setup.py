"""Hands the dependency lists in settings.ini to setuptools."""

from configparser import ConfigParser

from setuptools import setup

settings = ConfigParser()
settings.read("settings.ini", encoding="utf-8")
setup(
    install_requires=settings["requirements"]["install"].split(),
    extras_require={name: names.split() for name, names in settings["extras"].items()},
)
