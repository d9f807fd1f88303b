"""Stands in for `docker` or `podman`. It records its arguments, and runs the inner command with links for mounts."""

import csv
import ctypes
import errno
import json
import os
import sys
import tempfile
from pathlib import Path

HOME = Path(os.environ["STAND_IN"])


def refuse_landlock():
    """As a kernel without it does."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(0x7FFF0000))
    call = library.seccomp_syscall_resolve_name(b"landlock_create_ruleset")
    library.seccomp_rule_add_array(context, 0x00050000 | errno.ENOSYS, call, 0, None)
    assert library.seccomp_load(context) == 0


def run(arguments):
    options = [argument.partition("=")[::2] for argument in arguments]
    root = Path(tempfile.mkdtemp(dir=HOME))
    for name, value in options:
        if name == "--mount":
            fields = dict(field.partition("=")[::2] for field in next(csv.reader([value])))
            link = root / Path(fields["target"]).relative_to(dict(options)["--workdir"])
            if not link.exists():
                link.parent.mkdir(exist_ok=True)
                link.symlink_to(fields["source"])
    settings = dict(value.split("=", 1) for name, value in options if name == "--env")
    settings |= {"LEARN_IN_CONTAINER": "1", "PYTHONUTF8": "1", "XDG_CACHE_HOME": os.environ["XDG_CACHE_HOME"]}
    if os.environ.get("STAND_IN_LACKS") == "Landlock":
        refuse_landlock()
    (HOME / "pid").write_text(str(os.getpid()))
    os.chdir(root)
    os.execve(sys.executable, [sys.executable, *arguments[-2:]], settings)


def main(command, *arguments):
    with open(HOME / "calls", "a") as calls:
        print(json.dumps([command, *arguments]), file=calls)
    if command == os.environ.get("STAND_IN_FAILS"):
        print("It is out of order", file=sys.stderr)
        sys.exit(int(os.environ.get("STAND_IN_STATUS", 125)))
    if command == "info":
        print(os.environ.get("STAND_IN_INFO", '{"OSType": "linux"}'))
    elif command == "image":
        sys.exit(not (HOME / arguments[-1].partition(":")[2]).exists())
    elif command == "build":
        (HOME / arguments[-2].partition(":")[2]).touch()
        (HOME / "built").write_text("\n".join(str(path) for path in Path(arguments[-1]).rglob("*")))
    elif command == "run":
        run(arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
