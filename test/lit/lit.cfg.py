# lit defines `config`, and lit.site.cfg.py fills in the build's paths.
# ruff: noqa: F821

import os

import lit.formats

config.name = "crtgemm"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = os.pathsep.join([*config.tool_dirs, os.environ["PATH"]])
config.substitutions += [
    ("%examples", os.path.join(config.project_dir, "examples")),
    # Tests pin structure, so they take tilings that no retuning changes.
    ("%tilings", os.path.join(config.test_source_root, "tilings.json")),
]
