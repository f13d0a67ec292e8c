"""The public interface as plain data. Run as a script at a release to write its record."""

import inspect
import io
import json
import pkgutil
import re
from contextlib import redirect_stdout, suppress
from importlib import import_module

import fasterbench as fb
from fasterbench.cli import main


def parameters(function):
    """The name, kind and default of each parameter, in order."""
    with suppress(ValueError):  # an exception class has no signature
        found = inspect.signature(function).parameters.values()
        return [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found
        ]
    return []


def members(cls):
    """The public attributes that `cls` and its bases in the package define."""
    own = [base for base in cls.__mro__ if base.__module__.startswith("fasterbench")]
    return sorted({name for base in own for name in vars(base) if not name.startswith("_")})


def signatures():
    found = {}
    for name in fb.__all__:
        value = getattr(fb, name)
        found[name] = parameters(value) if callable(value) else []
        for member in members(value) if inspect.isclass(value) else ():
            method = getattr(value, member)
            found[f"{name}.{member}"] = parameters(method) if callable(method) else []
    return found


def help_of(*words):
    with redirect_stdout(io.StringIO()) as text, suppress(SystemExit):
        main([*words, "--help"])
    return text.getvalue()


def flags():
    commands = ["", *re.findall(r"^ {4}([\w-]+)", help_of(), re.MULTILINE)]
    return {
        command: re.findall(r"^ {2}(--[\w-]+)", help_of(*command.split()), re.MULTILINE)
        for command in commands
    }


def paths():
    """The names of each top-level module. The modules in folders are internal."""
    modules = pkgutil.iter_modules(fb.__path__, "fasterbench.")
    names = [module.name for module in modules if not module.ispkg]
    found = {name: getattr(import_module(name), "__all__", []) for name in names}
    return {name: public for name, public in found.items() if public}


if __name__ == "__main__":
    record = {"paths": paths(), "signatures": signatures(), "flags": flags()}
    text = json.dumps(record, indent=1, separators=(",", ": "))
    print(re.sub(r"\[[^][]*\]", lambda flat: " ".join(flat[0].split()), text))
